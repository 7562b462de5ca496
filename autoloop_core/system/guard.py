"""Runs one program, and sees to it that none of its descendants outlives it or the daemon.

`main` runs in a `python -I -S` of its own, with the arguments LIFELINE PROGRAM [ARGUMENT ...].
The daemon holds the only write end of the pipe LIFELINE, so an end of file on it means that the daemon
wants the program stopped, or is dead. The guard signals only children that it has not yet reaped, whose ids
therefore cannot have been reused. On Linux it adopts orphans, so leaving the group is no escape.
On macOS it ends the child's group, whose id stays taken for as long as it has a member. Windows has no guard.
This file runs without site-packages, and every run waits for its imports. So it takes the C modules beneath
`signal`, `os` and `ctypes`, whose Python wrappers would nearly double its start.
"""

import _signal as signal  # type: ignore[import-not-found]
import select
import sys
import time

if sys.platform != "win32":
    import posix as os

GRACE_SECONDS = 2
COULD_NOT_START = 127
PR_SET_CHILD_SUBREAPER = 36

TYPE_CHECKING = False
assert not TYPE_CHECKING or sys.platform != "win32"


def reap(child: int) -> int | None:
    """Collect whatever has died, and give the child's status if it is among them."""
    while (dead := os.waitpid(-1, os.WNOHANG))[0]:
        if dead[0] == child:
            return dead[1]
    return None


def send(child: int, number: int) -> None:
    """Signal the child's group, or the child alone if it has left it."""
    try:
        os.killpg(child, number)
    except OSError:
        os.kill(child, number)


def watch(child: int, lifeline: int, signals: int) -> int:
    """Wait for the child's status. Once it is asked to stop, it has a grace in which to tidy up."""
    deadline, heard = None, [lifeline, signals]
    while (status := reap(child)) is None:
        wait = None if deadline is None else max(0, deadline - time.monotonic())
        ready = select.select(heard, [], [], wait)[0]
        if not ready or wait == 0:
            send(child, signal.SIGKILL)
            os.kill(child, signal.SIGKILL)
            return os.waitpid(child, 0)[1]
        terminated = signals in ready and signal.SIGTERM in os.read(signals, 4096)
        if deadline is None and (terminated or lifeline in ready):
            send(child, signal.SIGTERM)
            deadline, heard = time.monotonic() + GRACE_SECONDS, [signals]
    return status


def adopted() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as stat:  # noqa: PTH123
                parent = int(stat.read().rpartition(b")")[2].split()[1])
        except (OSError, IndexError):
            continue
        if parent == os.getpid():
            found.append(int(name))
    return found


def end_orphans() -> None:
    """Each death hands its own children to the guard, so go on until there are none."""
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for orphan in adopted():
                os.kill(orphan, signal.SIGKILL)
            os.waitpid(-1, 0)
    except (ChildProcessError, PermissionError):
        pass


def end_group(child: int) -> None:
    try:  # noqa: SIM105
        os.killpg(child, signal.SIGKILL)
    except OSError:
        pass


def run(lifeline: int, argv: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    if sys.platform == "linux":
        from _ctypes import call_function, dlopen, dlsym

        call_function(dlsym(dlopen(None), "prctl"), (PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))  # type: ignore[arg-type]
    signals, signalled = os.pipe()
    os.set_blocking(signalled, False)
    signal.set_wakeup_fd(signalled)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    try:
        ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
        child = os.posix_spawnp(argv[0], argv, os.environ, setpgroup=0, setsigdef=ignored_by_python)
    except OSError as error:
        print(f"cannot start {argv[0]}: {error.strerror}", file=sys.stderr)
        return COULD_NOT_START
    code = os.waitstatus_to_exitcode(watch(child, lifeline, signals))
    if sys.platform == "linux":
        end_orphans()
    else:
        end_group(child)
    return code if code >= 0 else 128 - code


def main() -> None:
    sys.exit(run(int(sys.argv[1]), sys.argv[2:]))
