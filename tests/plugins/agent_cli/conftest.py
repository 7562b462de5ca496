import pytest

from autoloop_plugins.agent_cli import autoloop_agents
from tests.support.local_turn import LocalTurn


@pytest.fixture
def turn(tmp_path):
    return LocalTurn(tmp_path.resolve() / "person")


@pytest.fixture
def create():
    def create(name, **settings):
        (descriptor,) = (each for each in autoloop_agents() if each.name == name)
        return descriptor.create(descriptor.settings(**settings))

    return create
