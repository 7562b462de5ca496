import logging
import sys

import pytest

from autoloop_core.system.service import logs


@pytest.fixture
def take_over(tmp_path, monkeypatch):
    """As under pythonw, there is no stdout."""
    logger = logging.getLogger("autoloop")
    monkeypatch.setattr(logs, "MOST_BYTES", 100)
    monkeypatch.setattr(logging, "raiseExceptions", True)
    # pytest would capture the lone surrogates, which its workers cannot send on.
    monkeypatch.setattr(logger, "propagate", False)

    def begin():
        monkeypatch.setattr(sys, "stdout", None)
        monkeypatch.setattr(sys, "stderr", None)
        monkeypatch.setattr(logger, "handlers", [logs.take_over(tmp_path)])

    yield begin
    logger.handlers[0].close()


def test_the_log_rotates_and_a_follower_misses_no_line(tmp_path, take_over):
    tail, followed = logs.Tail(tmp_path), []
    take_over()
    lines = [f"行 {number} \udcff" for number in range(100)]
    for number, line in enumerate(lines):
        print(line, file=sys.stderr if number % 2 else None)
        followed += tail.news() if number % 3 == 0 else []
    expected = [line.replace("\udcff", r"\udcff") for line in lines]
    assert followed == expected
    assert logs.last_lines(tmp_path, 20) == expected[-20:]
    sizes = [path.stat().st_size for path in (tmp_path / "logs").iterdir()]
    assert len(sizes) == logs.OLDER_FILES + 1 and max(sizes) < 120
