"""The home, the database, the daemon and its service."""

import os
import shutil
import socket
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from ...actions import overview
from ...actions.health import owner_of
from ...host.service import variables
from ...model.config import Listen
from ...model.errors import AutoloopError
from ...store import chats, holds
from ...store.log import Log, trouble
from ...system.home import Home
from ...system.service import files
from ...system.service.advice import to_restart, to_start
from ...system.wake import daemon_is_running
from .findings import Finding, ok, told

LEAST_FREE_MIB = 100
REINSTALL = "run `autoloop service install`"


def environment(home: Home) -> tuple[dict[str, str], str]:
    """The variables that the daemon has or will have, and where they were found."""
    with suppress(psutil.Error, AutoloopError, sqlite3.Error):
        if daemon_is_running(home):
            with Log(home.database) as log:
                process = psutil.Process(log.mark("daemon")["pid"])
            # A daemon in a container has a pid that means another process here.
            if "serve" in (argv := process.cmdline()):
                added = files.added_variables(home.data) if "--service" in argv else {}
                return process.environ() | added, "the running daemon's"
    with suppress(AutoloopError):
        if record := files.read_record(home.data):
            return variables.expected(home, record.variables), "the installed service's"
    return dict(os.environ), "this shell's"


def open_to_others(topic: str, path: Path, bits: int, mode: str) -> list[Finding]:
    """Windows has no such modes."""
    found = path.stat().st_mode & bits if os.name != "nt" and path.exists() else 0
    text = f"other users can {'read' if found & 0o044 else 'change'} {path}"
    return [Finding(topic, "failed", text, f"run `chmod {mode}` on it")] if found else []


def check_home(home: Home) -> Iterator[Finding]:
    # The command that makes the database also closes the folder.
    faults = open_to_others("home", home.data, 0o077, "700") if home.database.exists() else []
    if not home.config.is_relative_to(home.data):
        faults += open_to_others("home", home.config, 0o002, "600")
    if home.data.exists():
        if not os.access(home.data, os.W_OK):
            faults.append(Finding("home", "failed", f"you cannot write to {home.data}", "make it your own"))
        if (free := shutil.disk_usage(home.data).free >> 20) < LEAST_FREE_MIB:
            faults.append(Finding("home", "failed", f"its disk has {free} MiB free", "free some disk space"))
    yield from faults or [ok("home", str(home.data))]


def check_database(home: Home) -> Iterator[Finding]:
    """Also the daemon, which is known through it."""
    running = daemon_is_running(home)
    if not running:
        yield Finding("daemon", "warning", "it is not running, so nothing runs", f"run {to_start(home)}")
    if not home.database.exists():
        yield ok("database", "there is none yet")
        return
    try:
        with Log(home.database) as log:
            if running:
                yield _daemon(home, overview.daemon(log, True, log.clock()))
                yield from _troubles(log)
            if (verdict := log.value("pragma quick_check(1)")) != "ok":
                yield Finding("database", "failed", verdict, "restore a backup with `autoloop restore`")
            else:
                yield ok("database", f"sound, with {log.last_seq()} facts")
    except (sqlite3.Error, AutoloopError) as error:
        yield told("database", str(trouble(error) if isinstance(error, sqlite3.Error) else error))


def _daemon(home: Home, view: dict[str, object]) -> Finding:
    restart = f"run {to_restart(home)}"
    if view["stalled"]:
        return Finding("daemon", "failed", "it is stalled", f"check the disk, or {restart}")
    if view["outdated"]:
        text = f"it runs {view['version']} as it was before this version was installed"
        return Finding("daemon", "warning", text, restart)
    with suppress(OSError, psutil.Error):
        process = psutil.Process(int(str(view["pid"])))
        edited = files.variables_file(home.data).stat().st_mtime
        # A process's time of birth is known only to the second.
        if "--service" in process.cmdline() and edited > process.create_time() + 1:
            return Finding("daemon", "warning", "service.env has changed since it started", restart)
    return ok("daemon", "running")


def _troubles(log: Log) -> Iterator[Finding]:
    """What only real work shows, such as a login that has expired. The errors may name private things."""
    held = [f"the agent {hold.target}" for hold in holds.every(log) if hold.scope == "agent"]
    if names := dict.fromkeys([*held, *map(owner_of, holds.failed_plugins(log))]):
        yield Finding("daemon", "warning", f"it has trouble with {', '.join(names)}", "see `autoloop status`")


def is_paired(home: Home, notifier: str) -> bool:
    if not home.database.exists():
        return False
    with Log(home.database) as log:
        return bool(chats.people(log, notifier))


def check_service(home: Home) -> Iterator[Finding]:
    try:
        files.own_variables(home.data)
        record = files.read_record(home.data)
    except AutoloopError as error:
        yield told("service", str(error))
        return
    if record is None:
        yield ok("service", "not installed")
    elif gone := [path for path in (record.file, record.python) if not Path(path).exists()]:
        yield Finding("service", "failed", f"{gone[0]} is gone", REINSTALL)
    elif sys.platform != "win32" and Path(record.file).stat().st_mode & 0o022:
        yield Finding("service", "failed", f"other users can change {record.file}", REINSTALL)
    elif Path(record.python).parent != Path(sys.executable).parent:
        yield Finding("service", "warning", f"it runs another install, {record.python}", REINSTALL)
    else:
        yield ok("service", record.file)


def check_port(home: Home, listen: Listen | None) -> Iterator[Finding]:
    """A running daemon holds the port itself."""
    if listen is None or daemon_is_running(home):
        return
    try:
        socket.create_server(listen, family=socket.AF_INET6 if ":" in listen.host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "the host is unknown"
        yield Finding("http", "failed", f"port {listen.port} cannot be had: {cause}", "change [http]")
    else:
        yield ok("http", f"port {listen.port} is free")
