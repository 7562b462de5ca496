"""Installing, starting and stopping. Each goes by whether the daemon answers, not by what a manager says."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...actions import requests
from ...actions.keeping import open_log
from ...model.errors import AutoloopError, BadInput
from ...system import spawn, wake
from ...system.home import Home
from ...system.locks import sole_owner
from ...system.service import files, logs, managers
from ...system.service.manager import STOP_SECONDS, Manager, Service
from ...system.waiting import within

START_SECONDS = 60
_INSIST_SECONDS = 3
# How the command reports an error, and how Python does.
_LAST_WORDS = (" autoloop: ", " Traceback ")


def manager_for(service: Service, system: str | None = None) -> Manager:
    return managers.BY_SYSTEM[system or managers.NATIVE](service)


def _manager_of(home: Home) -> Manager:
    """For all but writing the definition, which alone needs the variables."""
    return manager_for(Service(home, {}))


def state(home: Home) -> dict[str, Any]:
    if not wake.daemon_is_running(home):
        return {"running": False, "pid": None}
    with open_log(home) as log:
        return {"running": True, "pid": log.mark("daemon")["pid"]}


def install(manager: Manager, kept: dict[str, str]) -> None:
    """Whatever daemon serves the home gives way, so the one that answers afterwards is the service."""
    home, variables, python = manager.service
    manager.require()
    # One that cannot be written must not cost the person a daemon that works.
    manager.definition()
    home.create()
    if kept:
        files.keep_variables(home.data, kept)
    _stop(home, manager)
    # Windows may start a task as soon as it has it, and the task reads the record.
    files.write_record(home.data, files.Record(str(manager.file), python, variables, manager.sets_variables))
    try:
        manager.register()
    except (AutoloopError, OSError):
        files.record_file(home.data).unlink()
        raise
    _start(manager)


def uninstall(home: Home) -> bool:
    """Give whether there was one. The definition is looked for too, since it can outlive its home."""
    manager = _manager_of(home)
    found = files.is_installed(home.data)
    if managers.can_install(home):
        if found := found or manager.file.exists():
            _stop(home, manager)
        manager.remove()
    elif found:
        raise AutoloopError(f"it cannot be removed while {manager.absence}; run this from an ordinary login")
    files.record_file(home.data).unlink(missing_ok=True)
    return found


def start(home: Home) -> None:
    manager = _installed(home)
    if not wake.daemon_is_running(home):
        _start(manager)


def restart(home: Home) -> None:
    manager = _installed(home)
    _stop(home, manager)
    _start(manager)


def stop(home: Home) -> None:
    """This also stops a daemon that no manager started."""
    managed = files.is_installed(home.data) and managers.can_install(home)
    _stop(home, _manager_of(home) if managed else None)


def detach(home: Home) -> None:
    """The fallback where no manager runs: a process that outlives the terminal."""
    home.create()
    with sole_owner(home):
        service, tail = Service(home, {}), logs.Tail(home.data)
    argv, env = [service.python, *service.arguments], os.environ | home.variables
    child = spawn.start(argv, env=env, folder=Path(home.data.anchor), detached=True)
    try:
        _await_answer(home, tail, child.poll)
    except AutoloopError:
        with suppress(AutoloopError):
            _stop(home, None)
        raise


def _installed(home: Home) -> Manager:
    manager = _manager_of(home)
    manager.require()
    record = files.read_record(home.data)
    if record is None:
        raise BadInput("no service is installed for this home; run `autoloop service install`")
    if gone := record.gone():
        raise AutoloopError(f"the service's {gone} is gone; run `autoloop service install`")
    files.own_variables(home.data)
    return manager


def _start(manager: Manager) -> None:
    home = manager.service.home
    files.log_file(home.data).parent.mkdir(exist_ok=True)
    tail = logs.Tail(home.data)
    try:
        manager.start()
        _await_answer(home, tail, manager.insist)
    except AutoloopError:
        # Left alone, it would fail again every few seconds for ever.
        with suppress(AutoloopError):
            _stop(home, manager)
        raise


def _await_answer(home: Home, tail: logs.Tail, insist: Callable[[], object]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        if within(_INSIST_SECONDS, lambda: _has_started(home, tail)):
            return
        insist()
    raise AutoloopError(f"the daemon did not answer within {START_SECONDS} s; see `autoloop service logs`")


def _has_started(home: Home, tail: logs.Tail) -> bool:
    running = wake.daemon_is_running(home)
    if last_words := [line for line in tail.news() if line[19:].startswith(_LAST_WORDS)]:
        cause = last_words[-1].partition(_LAST_WORDS[0])[2] or "it crashed; see `autoloop service logs`"
        raise AutoloopError(f"the daemon could not start: {cause}")
    return running


def _stop(home: Home, manager: Manager | None) -> None:
    if manager:
        manager.stop()
    if within(STOP_SECONDS, lambda: _has_stopped(home)):
        return
    if manager:
        manager.kill()
    if not within(_INSIST_SECONDS, lambda: _has_stopped(home)):
        raise AutoloopError("the daemon does not stop; end its process, which `autoloop status` names")


def _has_stopped(home: Home) -> bool:
    """Ask a daemon that listens to stop. One that is starting or ending holds only the lock."""
    if wake.daemon_is_running(home):
        with suppress(AutoloopError, sqlite3.Error), open_log(home) as log:
            if not requests.asked_to_stop(log):
                requests.ask_to_stop(log)
        wake.wake(home)
        return False
    if not home.data.exists():
        return True
    with suppress(AutoloopError), sole_owner(home):
        return True
    return False
