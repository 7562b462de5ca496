"""Compiling rules, and the profiles that loops are made from."""

import re
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from ...api.agent_kit import real
from ...api.settings import suggestion
from ...decide import schedule
from ...decide.routing import any_match
from ...model.config import Access, Instance, Limits, Loops, Rule
from ...model.errors import AutoloopError, BadInput
from ...model.event import CLI_SOURCE, RUN_SOURCE
from ...store import loops
from ...store.log import Log
from ...system.home import Home
from . import places
from .errors import at
from .parts import Parts
from .schema import LimitsTable, OnTable, ProfileTable, RuleTable

NO_AGENT = "no agent is chosen; set `agent` at the top of config.toml"


def limits_from(base: Limits, table: LimitsTable | None) -> Limits:
    return base._replace(**table.model_dump(exclude_none=True)) if table else base


class RuleCompiler:
    def __init__(self, home: Home, parts: Parts, totals: Limits, zone: str) -> None:
        self.home, self.parts, self.file, self.totals, self.zone = home, parts, parts.file, totals, zone

    def rule(self, name: str, table: RuleTable) -> Rule:
        place = f"rules.{name}"
        rule = self._rule(place, name, table)._replace(reply=tuple(dict.fromkeys(table.reply)))
        places.check_needs(self.parts, place, rule)
        return rule

    def _rule(self, place: str, name: str, table: RuleTable) -> Rule:
        if re.fullmatch(r"[jJ]\d+", name):
            raise BadInput(f"{place}: such names are the ids of loops; choose another")
        if (table.on is None) == (table.schedule is None):
            raise BadInput(f"{place}: a rule needs either `on` or `schedule`; give one of them")
        rule = self._common(place, name, table)
        with at(place, "agent"):
            if not rule.agent.name:
                raise BadInput(NO_AGENT)
        with at(place, "permissions"):
            self.parts.check_fit(place, rule.agent, rule.access)
        rule = rule._replace(prompt=table.prompt, folder=rule.folder or str(self.home.work / name))
        if table.on is None:
            with at(place, "schedule"):
                return self._scheduled(rule._replace(resume=bool(table.resume)), table.schedule or "")
        if table.check:
            raise BadInput(f"{place}.check: only a rule with a `schedule` has a check; remove it")
        with at(place, "on"):
            return rule._replace(on=self._on(table.on), resume=table.resume is not False)

    def loops(self) -> Loops:
        """A profile's keys are laid over those of [loops] itself."""
        table = self.file.loops
        profiles = [self._common("loops", "", table)]
        for name, own in table.profiles.items():
            merged = table.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})
            profiles.append(self._common(f"loops.profiles.{name}", name, merged))
        return Loops(tuple(profiles), tuple(table.planners), table.min_interval, str(self.home.data))

    def _common(self, place: str, name: str, table: ProfileTable) -> Rule:
        chosen = table.agent or self.file.agent
        with at(place, "agent"):
            agent = self.parts.named("agent", chosen) if chosen else Instance("", "", {}, NO_AGENT)
        with at(place, "workdir"):
            folder = self._folder(place, table)
        with at(place, "limits"):
            limits = self._within_totals(table.limits)
        with at(place, "worktree"):
            worktree = places.worktree_of(table, folder)
        return Rule(
            name=name,
            on={},
            prompt="",
            agent=agent,
            folder=folder,
            env=table.env,
            model=table.model,
            access=Access(table.permissions, table.network, tuple(map(self._path, table.readable))),
            emits=tuple(table.emits),
            tell=table.tell,
            notify=self.parts.notifiers(self.file.notify if table.notify is None else table.notify),
            limits=limits,
            check=table.check,
            helper_model=table.helper_model,
            worktree=worktree,
            urgent=table.urgent,
        )

    def _scheduled(self, rule: Rule, spec: str) -> Rule:
        try:
            timing = schedule.make(spec, self.zone, time.time())
        except BadInput as error:
            # A file must not break because a time in it has come. One that was never valid still raises.
            timing = schedule.make(spec, self.zone, 0)
            if not self._was_booked(rule.name, timing.spec):
                self.parts.problems.append(f"rules.{rule.name}.schedule: {error}")
        return rule._replace(kind="once" if schedule.is_once(timing) else "fixed", schedule=spec)

    def _was_booked(self, name: str, spec: str) -> bool:
        """A schedule that was taken in time and has run out is no mistake."""
        job = None
        if self.home.database.exists():
            with suppress(AutoloopError, sqlite3.Error), Log(self.home.database) as log:
                job = loops.get(log, name)
        timing = job.loop.schedule if job and job.timer.state in ("active", "finished") else None
        return timing is not None and timing.spec == spec

    def _on(self, table: OnTable) -> dict[str, list[str]]:
        on: dict[str, list[str]] = table.model_dump(exclude_none=True)
        if not on:
            raise BadInput('it is empty; for every event, write { type = "*" }')
        sources = [CLI_SOURCE, RUN_SOURCE, *self.file.sources]
        for pattern in on.get("source", ()):
            if not any(any_match(source, [pattern]) for source in sources):
                raise BadInput(f"there is no source `{pattern}`; {suggestion(pattern, sources)}")
        places.check_attributes(self.parts, on)
        return on

    def _folder(self, place: str, table: ProfileTable) -> str:
        if table.workdir is None:
            return ""
        folder = self._path(table.workdir)
        if table.permissions == "edit" and any(real(own).is_relative_to(folder) for own in self.home):
            raise BadInput(
                "it holds autoloop's own files, so a run could widen its rule; choose a narrower one"
            )
        if not Path(folder).is_dir():
            self.parts.problems.append(
                f"{place}.workdir: there is no folder {folder}; make it, or mend the path"
            )
        return folder

    def _path(self, given: str) -> str:
        try:
            return str(real((self.home.config.parent / Path(given).expanduser()).resolve()))
        except RuntimeError as error:
            raise BadInput(f"the path {given} cannot be resolved ({error}); write it in full") from None

    def _within_totals(self, table: LimitsTable | None) -> Limits:
        own = limits_from(self.totals, table)
        for name, value, total in zip(Limits._fields, own, self.totals, strict=True):
            if value > total:
                raise BadInput(f"`{name}` is above the total; raise it under [limits] too")
        return own
