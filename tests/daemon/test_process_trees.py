"""However a run ends, every descendant ends with it."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support.home import is_alive, wait_for
from tests.support.world import ASK

# Only Linux hands the guard its orphans. tests/system has what holds everywhere.
pytestmark = pytest.mark.linux

# Each child ignores SIGTERM and keeps the pipes. One stays, one leaves the group, and one is orphaned
# in a session of its own with an empty environment.
TREE = """
import signal, subprocess
signal.signal(signal.SIGTERM, signal.SIG_IGN)
pids = [subprocess.Popen(["sleep", "300"], start_new_session=leaves).pid for leaves in (False, True)]
orphan = "setsid env %s /bin/sleep 300 >&2 & echo $!"
pids.append(int(subprocess.run(orphan, shell=True, stdout=subprocess.PIPE).stdout))
(calls / "pids.partial").write_text(json.dumps([os.getpid(), *pids]))
(calls / "pids.partial").rename(calls / "pids.json")
"""


def grow(home, limits="", empty_environment=True, **step):
    home.configure_stub(tables=f"[limits]\n{limits}")
    home.start()
    home.emit(runs={"r1": {"code": TREE % ("-i" if empty_environment else "")} | step, "r2": {}})
    return home.call("pids")


def all_gone(pids):
    return not any(map(is_alive, pids))


def test_a_question_ends_the_tree(home):
    pids = grow(home, report={"outcome": "ask", "ask": ASK})
    home.card()
    assert all_gone(pids)


def test_the_timeout_ends_the_tree(home):
    # The tree must have grown by then, on a busy machine too.
    pids = grow(home, 'timeout = "10s"', sleep=300)
    (run,) = home.ended_runs(1)
    assert all_gone(pids)
    assert (run["outcome"], "timeout" in run["summary"]) == ("failed", True)


@pytest.mark.parametrize("command", [["stop", "r1"], ["pause", "--now"]])
def test_stopping_ends_the_tree(home, command):
    pids = grow(home, sleep=300)
    assert all(map(is_alive, pids))
    home.run(*command)
    assert all_gone(pids)
    assert [run["state"] for run in home.json("runs")] == ["stopped"]


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_the_daemons_end_ends_the_tree_and_the_run_is_taken_up(home, name):
    pids, how = grow(home, sleep=300), getattr(signal, name)
    assert home.stop(how) == (0 if how == signal.SIGTERM else -how)
    wait_for(lambda: all_gone(pids), 5)
    assert home.json("status")["running"] == []
    assert home.json("runs")[0]["state"] == "interrupted"
    home.start()
    assert [run["outcome"] for run in home.ended_runs(2)] == ["interrupted", "done"]
    assert "was cut off" in home.call("r2")["prompt"]


@pytest.mark.parametrize("daemon_too", [False, True])
def test_a_killed_guard_leaves_nothing_and_a_bystander_is_left_alone(home, daemon_too):
    pids = grow(home, empty_environment=False, sleep=300)
    guard = psutil.Process(pids[0]).ppid()
    lookalike = home.call("r1")["env"] | {"AUTOLOOP_INPUT": "/another/home/runs/r1/input.json"}
    with subprocess.Popen(
        [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, env=lookalike
    ) as bystander:
        if daemon_too:
            os.kill(guard, signal.SIGSTOP)
            home.kill()
        os.kill(guard, signal.SIGKILL)
        if daemon_too:
            home.start()
        home.ended_runs(1)
        wait_for(lambda: all_gone(pids), 5)
        assert bystander.poll() is None
        bystander.kill()


def test_a_run_that_kills_the_daemon_is_not_replayed_for_ever(home):
    home.configure_stub()
    pid_file = home.root / "daemon.pid"
    wait = f"pid = Path({str(pid_file)!r})\nwhile not pid.exists(): time.sleep(0.02)\n"
    home.emit(code=wait + "victim = int(pid.read_text()); pid.unlink(); os.kill(victim, 9)", sleep=300)
    for _ in range(3):
        home.start()
        (home.root / "pid.partial").write_text(str(home.daemon.pid))
        (home.root / "pid.partial").rename(pid_file)
        assert home.daemon.wait(30) == -signal.SIGKILL
    home.start()
    assert home.card()["title"] == "work: interrupted 3 times in a row"
    assert len(home.view("runs")) == 3
