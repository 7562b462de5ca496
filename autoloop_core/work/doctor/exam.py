"""The whole examination, made in the daemon's environment."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

import trio

from ...host.config import reload
from ...host.config.compiler import Compiled, compile_file
from ...host.plugins import Plugins
from ...host.secrets import Secrets
from ...model.config import Config
from ...model.errors import AutoloopError, BadInput
from ...system.home import Home
from ...system.service.files import is_installed
from ..rehearsal import login_variables, rehearsal
from ..service_plan import left_behind
from . import machine
from .findings import Finding, ok, told
from .parts import PartsExam
from .privacy import Scrubber


class Exam(NamedTuple):
    environment: str
    findings: list[Finding]


def examine(home: Home) -> Exam:
    plugins, secrets = Plugins(), Secrets(home.config.parent)
    env, origin = machine.environment(home)
    scrubber = Scrubber(reload.read(home).decode(errors="replace"), [os.environ, env])
    found = [*machine.check_home(home), *machine.check_service(home), *machine.check_database(home)]
    # Where the file or the database is broken, other findings say so.
    with suppress(AutoloopError, sqlite3.Error):
        found += _left_in_the_shell(home, plugins, env) if is_installed(home.data) else []
    with _replaced(env):
        try:
            compiled = compile_file(home, reload.read(home), plugins)
        except BadInput as error:
            found.append(told("config", str(error)))
        else:
            found += [*_check_config(home, compiled), *machine.check_port(home, compiled.config.http)]
            found += trio.run(_check_parts, home, compiled.config, plugins, secrets)

    def scrub(text: str) -> str:
        return scrubber.scrub(text, secrets.mask)

    return Exam(
        origin, [Finding(scrub(f.topic), f.state, scrub(f.text), f.fix and scrub(f.fix)) for f in found]
    )


def _left_in_the_shell(home: Home, plugins: Plugins, env: Mapping[str, str]) -> list[Finding]:
    logins = trio.run(login_variables, home, reload.in_force(home, plugins), plugins)
    return [
        Finding("service", "warning", f"only this shell has {lack.name}, for {lack.needed_by}", lack.fix)
        for lack in left_behind(logins, set(env))
    ]


@contextmanager
def _replaced(env: Mapping[str, str]) -> Iterator[None]:
    """Plugins, httpx and every search of PATH read this process's variables."""
    before = dict(os.environ)
    os.environ.clear()
    os.environ.update({name: value for name, value in env.items() if name and "=" not in name})
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _check_config(home: Home, compiled: Compiled) -> Iterator[Finding]:
    if not compiled.problems:
        yield ok("config", f"{home.config} is valid")
    for problem in compiled.problems:
        yield told("config", problem)
    for note in compiled.notes:
        # The agent's own finding says that, with the fix for a service.
        if "is not on PATH" not in note:
            yield told("config", note, "warning")


async def _check_parts(home: Home, config: Config, plugins: Plugins, secrets: Secrets) -> list[Finding]:
    async with rehearsal(plugins, secrets) as services:
        return await PartsExam(home, config, services).findings()
