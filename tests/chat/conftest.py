import pytest

from tests.support.talk import Talk


@pytest.fixture
async def talk(world, tmp_path, monkeypatch):
    monkeypatch.setattr("autoloop_core.system.service.managers.can_install", lambda home: True)
    made = Talk(world, tmp_path)
    async with made.services.writer.running():
        yield made


@pytest.fixture
async def paired(talk):
    await talk.pair()
    talk.bot.sent.clear()
    return talk
