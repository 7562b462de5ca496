"""From a planner's proposal to a loop, and from a loop to its rule. Neither step can widen anything."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath
from typing import Literal
from unicodedata import normalize
from urllib.parse import urlsplit

from ..model.chat import TALK
from ..model.config import Access, Check, Config, LoopKind, Rule
from ..model.errors import BadInput, Impossible
from ..model.loop import MAX_MISSION, Loop
from ..model.plan import Order, Proposal
from ..model.schedule import Schedule
from . import schedule
from .admission import writes
from .report import shortened

_MODEL = re.compile(r"\w[\w.:/@\[\]-]{0,99}", re.ASCII).fullmatch
PLANNING = "(planning)"
PLANNING_SECONDS = 180


def check_against_words(proposal: Proposal | Order, words: str, previous: Proposal | None) -> None:
    """Only the person chooses these, so a planner may give none that the words do not hold."""
    said = normalize("NFKC", words).lower()
    for field in ("agent", "model", "profile", "watch"):
        value = getattr(proposal, field, None)
        if value and value != getattr(previous, field, None) and not _names(said, value):
            raise BadInput(
                f"the planner chose the {field} {value[:80]!r}, which the request does not name; name it"
            )


def _names(said: str, value: str) -> bool:
    """The word "loops" does not name a profile "ops"."""
    whole = re.escape(normalize("NFKC", value).lower())
    return bool(re.search(f"(?<![a-z0-9]){whole}(?![a-z0-9])", said))


def loop_from(proposal: Proposal, name: str, config: Config, now: float) -> Loop:
    zone, kind = proposal.zone or config.timezone, proposal.kind
    loop = Loop(
        name, kind, None, proposal.mission, proposal.agent, proposal.model, proposal.profile, proposal.tell
    )._replace(urgent=proposal.urgent or None)
    if proposal.schedule and kind != "paced":
        loop = with_schedule(
            loop, schedule.make(proposal.schedule, zone, now, proposal.until, proposal.times), config
        )
    elif kind in ("fixed", "once"):
        raise BadInput('the request does not say when; add a time, such as "every day at 9am"')
    else:
        ends = schedule.make("@every 1s", zone, now, proposal.until, proposal.times)
        loop = loop._replace(until=ends.until, times=ends.times)
    # Whoever names an agent or a model wants it to do the looking.
    if proposal.watch and loop.kind == "fixed" and not (proposal.agent or proposal.model):
        loop = loop._replace(check=address_check(proposal.watch, proposal.when or "changed"))
    return checked(loop, config)


def address_check(url: str, when: Literal["changed", "down"]) -> Check:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return Check(url=url, when=when)
    raise BadInput("only an http or https address with a valid host and port can be checked; give one")


def with_schedule(loop: Loop, timing: Schedule, config: Config) -> Loop:
    gap, least = schedule.shortest_gap(timing), config.loops.min_interval
    if loop.mission is not None and gap is not None and gap < least:
        raise Impossible(
            f"that is every {gap:g} s, and [loops] min_interval allows {least:g} s; ask for it less often",
            "too_often",
        )
    kind: LoopKind = "once" if schedule.is_once(timing) else "fixed"
    return loop._replace(
        kind="tracker" if loop.kind == "tracker" else kind,
        schedule=timing,
        until=None,
        times=None,
        runs_per_day=schedule.runs_per_day(timing),
    )


def checked(loop: Loop, config: Config) -> Loop:
    mission = shortened(loop.mission or "", MAX_MISSION + 1)
    if not 0 < len(mission) <= MAX_MISSION:
        raise BadInput(f"a loop needs a task of up to {MAX_MISSION} characters; say what it should do")
    if loop.model is not None and not _MODEL(loop.model):
        raise BadInput(f"{loop.model[:40]!r} is not a model's name; write it as the agent's CLI takes it")
    rule_of(loop, config)
    return loop._replace(mission=mission)


def rule_of(loop: Loop, config: Config) -> Rule:
    """Raises `BadInput` where the configuration lacks the loop's profile or agent."""
    profiles = {profile.name: profile for profile in config.loops.profiles}
    agents = {agent.name: agent for agent in config.agents}
    base = profiles.get(loop.profile or "")
    if base is None:
        raise _unknown("profile", loop.profile, profiles)
    if loop.agent and loop.agent not in agents:
        raise _unknown("agent", loop.agent, agents)
    agent, root = agents[loop.agent] if loop.agent else base.agent, PurePath(config.loops.root)
    # A profile's models are those of its own agent.
    model, helper_model = (base.model, base.helper_model) if agent == base.agent else (None, None)
    findings = (str(root / "loops" / "findings" / loop.name),) if loop.kind == "tracker" else ()
    return base._replace(
        name=loop.name,
        prompt=loop.mission or "",
        agent=agent,
        model=loop.model or model,
        helper_model=helper_model,
        folder=base.folder or str(root / "work" / loop.name),
        access=base.access._replace(readable=base.access.readable + findings),
        tell=loop.tell or base.tell,
        notify=(loop.chat,) if loop.chat else base.notify,
        urgent=base.urgent if loop.urgent is None else loop.urgent,
        resume=loop.kind in ("paced", "tracker"),
        kind=loop.kind,
        check=loop.check or (base.check if loop.schedule else None),
    )


def _unknown(what: str, name: str | None, known: Iterable[str]) -> BadInput:
    names = ", ".join(filter(None, known)) or "none"
    return BadInput(f"the configuration has no {what} {(name or '')[:80]!r}; it has {names}")


def as_helper(rule: Rule, place: str, root: str) -> Rule:
    """A helper that could write gets an empty folder, so that helpers can run side by side."""
    helper = rule._replace(role="helper", model=rule.helper_model or rule.model, emits=(), resume=False)
    helper = helper._replace(worktree=None)
    if not writes(rule):
        return helper
    access = rule.access._replace(readable=(*rule.access.readable, rule.folder))
    return helper._replace(folder=str(PurePath(root) / "work" / f"{rule.name}+{place}"), access=access)


def planning_rule(config: Config, prompt: str) -> Rule:
    rule = rule_of(Loop(PLANNING, "once", mission=prompt), config)
    limits = rule.limits._replace(timeout=min(rule.limits.timeout, PLANNING_SECONDS))
    return rule._replace(role="planning", kind=None, limits=limits, worktree=None)


def talk_rule(config: Config, chat: str | None = None) -> Rule:
    """Ordinary talk can read the loops' files and change nothing, whatever loops themselves may do."""
    rule, root = rule_of(Loop(TALK, "once", chat=chat), config), PurePath(config.loops.root)
    access = Access("read", rule.access.network, (*rule.access.readable, str(root / "loops")))
    return rule._replace(
        role="talk", kind=None, access=access, env={}, emits=(), resume=True, urgent=True, worktree=None
    )
