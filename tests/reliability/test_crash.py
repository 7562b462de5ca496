import pytest

from tests.reliability.crash.cycles import kill_repeatedly


@pytest.mark.linux
def test_kill_9_under_load_loses_nothing_and_leaves_nothing(tmp_path):
    figures = kill_repeatedly(tmp_path.resolve(), kills=6, seed=1)
    assert figures["events finished exactly once"] >= figures["events acknowledged"] > 0
    assert figures["runs ended: interrupted"] > 0
