"""Guarded children, on whatever system this is."""

import os
import subprocess
from types import SimpleNamespace

import pytest
import trio
import trio.testing

from autoloop_core.host import environment
from autoloop_core.host.process import _pump, run_guarded
from autoloop_core.system import guard, spawn
from tests.support.home import is_alive, wait_for
from tests.support.systems import PYTHON

# The grandchild keeps the pipes, and is never silent on them.
CHATTY = "import sys, time\nwhile True: print(file=sys.stderr, flush=True); time.sleep(0.2)"
PARENT = f"import subprocess, time; print(subprocess.Popen({[*PYTHON, CHATTY]!r}).pid, flush=True)\n"


async def guarded(argv, folder, stdin=b"", then=lambda line: None):
    streams = [], []

    async def keep(lines, kept=streams[0]):
        kept.append(lines)
        then(lines if kept is streams[0] else b"")

    sinks = (keep, lambda lines: keep(lines, streams[1]))
    code = await run_guarded(argv, folder, environment.inherited(()), stdin, sinks)
    return code, *(b"".join(stream).decode() for stream in streams)


async def test_an_exit_ends_the_descendants_and_its_code_is_kept(tmp_path):
    code, out, _ = await guarded([*PYTHON, PARENT + "raise SystemExit(7)"], tmp_path)
    assert code == 7
    wait_for(lambda: not is_alive(int(out)))


async def test_a_cancellation_ends_the_descendants(tmp_path):
    pids = []

    def cancel(line):
        if line:
            pids.append(int(line))
            assert is_alive(pids[0])
            scope.cancel()

    with trio.CancelScope() as scope:
        await guarded([*PYTHON, PARENT + "time.sleep(300)"], tmp_path, then=cancel)
    wait_for(lambda: not is_alive(pids[0]))


async def test_a_missing_program_is_named_and_unread_input_is_no_fault(tmp_path):
    code, _, err = await guarded(["no-such-program"], tmp_path)
    assert (code, err.partition(":")[0]) == (guard.COULD_NOT_START, "cannot start no-such-program")
    assert await guarded([*PYTHON, "pass"], tmp_path, b"x" * (1 << 20)) == (0, "", "")


@pytest.mark.posix
def test_where_orphans_are_not_adopted_the_guard_ends_the_group():
    """The guard takes the path that it takes on macOS."""
    code = "import runpy, sys; sys.platform = 'darwin'; runpy.run_path(sys.argv.pop(1))['main']()"
    theirs, ours = os.pipe()
    argv = [*PYTHON, code, guard.__file__, str(theirs), *PYTHON, PARENT]
    with open(theirs), open(ours, "w"):  # noqa: PTH123
        done = subprocess.run(argv, pass_fds=[theirs], capture_output=True, timeout=60, check=True)
    wait_for(lambda: not is_alive(int(done.stdout)))


def test_a_short_run_gives_its_output_and_a_slow_one_is_ended():
    echo = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read() + b'\\xff\\r\\n'); sys.exit(3)"
    done = spawn.run([*PYTHON, echo], stdin="日本".encode())
    assert (done.returncode, done.stdout) == (3, "日本\ufffd\n")
    with pytest.raises(TimeoutError, match="did not finish within 1 s"):
        spawn.run([*PYTHON, "import time; time.sleep(3000)"], timeout=1)
    with pytest.raises(FileNotFoundError):
        spawn.run(["no-such-program"])


async def test_output_is_not_lost_when_the_daemon_is_held_up_after_the_exit(autojump_clock):
    sending, stream = trio.testing.memory_stream_one_way_pair()
    await sending.send_all(b"the report\n")
    stalls, kept = [5], []

    async def receive_some():
        autojump_clock.jump(stalls.pop() if stalls else 0)
        await trio.lowlevel.checkpoint()
        return await stream.receive_some()

    async def keep(lines):
        kept.append(lines)

    # The pipe stays open, as when a stray process holds it.
    await _pump(SimpleNamespace(returncode=0), SimpleNamespace(receive_some=receive_some), keep)
    assert b"".join(kept) == b"the report\n"
