"""From a request to a proposal: fold, scan, make sure that nothing is left unread, then build."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from autoloop_core.api import BadInput, Impossible, PlanRequest, Proposal

from . import clauses, corrections, specs
from .chinese import CHINESE
from .english import ENGLISH
from .folding import ADDRESS, LITERAL, Folded, fold
from .grammar import DAY, LIMITS, TELLING, TIMING, Declined, Facts, Language, one_of, scan
from .japanese import JAPANESE
from .names import SUSPECT
from .values import read

MAX_LENGTH = 1000
LANGUAGES = {"en": ENGLISH, "ja": JAPANESE, "zh": CHINESE}
_TRACKER_SIGNS = {"lasting", "learning", "helpers"}
_RETRY = "retr[yi]|re-?run|restart|attempt|again|リトライ|再[試実起送]|やり直|重[试跑启新发]"


def propose(request: PlanRequest) -> Proposal | None:
    if len(request.words) > MAX_LENGTH:
        return None
    folded = fold(request.words.strip())
    try:
        if request.previous:
            return _corrected(request.previous, folded, request)
        return _new(folded, request)
    except (Declined, OverflowError):
        return None


def _new(folded: Folded, request: PlanRequest) -> Proposal:
    language = LANGUAGES[folded.script]
    tokens = clauses.with_mentions(folded.text, scan(folded.text, language, request.agents), language)
    runs = clauses.find_runs(folded.text, tokens, language)
    if any("undecided" in run.names and run.opens for run in runs):
        raise BadInput("the request leaves the day open; say which day is meant")
    clauses.check_places(folded.text, tokens, runs, language)
    unread = clauses.unread(folded.text, tokens)
    agents = one_of(agent.lower() for agent in request.agents)
    if re.search(f"{language.suspect}|{SUSPECT}|(?<![a-z]){agents}(?![a-z])", unread):
        raise Declined
    facts = read(tokens, language)
    mission = clauses.mission(folded, runs)
    if not re.search(r"\w", mission):
        raise Impossible(
            "the request names no task; say what to do, such as: every hour check the build", "no_task"
        )
    if "times" in facts and re.search(_RETRY, unread):
        raise Declined  # The count may be the task's own.
    proposal = with_choices(Proposal(_kind(facts, unread, language), mission), facts, request)
    return _with_watch(_with_timing(proposal, facts, request.now, language), language)


def _corrected(previous: Proposal, folded: Folded, request: PlanRequest) -> Proposal:
    language = LANGUAGES[folded.script]
    tokens = [
        token
        for token in scan(folded.text, language, request.agents)
        if not token.phrase.kept or token.names & TELLING
    ]
    left = re.sub(f"{language.filler}|{language.stop}|[ {LITERAL}]", "", clauses.unread(folded.text, tokens))
    if left or not tokens or LITERAL in folded.text:
        raise Declined
    facts = read(tokens, language)
    proposal = with_choices(previous, facts, request)
    if proposal.agent != previous.agent and previous.model and "model" not in facts:
        raise Declined  # The old model may not suit the new agent.
    if facts.keys() & TIMING:
        facts = corrections.merged(facts, previous)
        kind = _kind(facts, "", language)
        proposal = proposal._replace(kind="tracker" if previous.kind == "tracker" else kind)
    elif "paced" in facts:
        proposal = proposal._replace(kind="paced", schedule=None)
    if proposal.kind != previous.kind:
        proposal = proposal._replace(until=None, times=None)
    proposal = _with_timing(proposal, facts, request.now, language)
    if proposal.kind != "fixed" or proposal.tell == "always":
        return proposal._replace(watch=None, when=None)
    return proposal


def _kind(facts: Facts, unread: str, language: Language) -> Literal["fixed", "once", "paced", "tracker"]:
    signs = facts.keys() & _TRACKER_SIGNS
    if facts.keys() & TIMING:
        # A cadence with a goal is neither kind: only a self-paced loop can end itself.
        if signs or facts.keys() & {"goal", "paced", "undecided"}:
            raise Declined
        if "mention" in facts and "clocks" not in facts and facts.get("every", 0) >= DAY:
            raise Declined  # "Every day send the 9am report" may well mean at nine.
        if specs.recurs(facts):
            return "fixed"
        if "habit" in facts and facts.keys() & TIMING <= {"clocks", "part"}:
            raise Declined  # "Send the daily report at 9am" may well mean every day.
        return "once"
    if len(signs) > 1 or "tracker" in facts:
        return "tracker"
    if not signs and ("paced" in facts or ("goal" in facts and re.search(language.watching, unread))):
        return "paced"
    raise Declined


def with_choices(proposal: Proposal, facts: Facts, request: PlanRequest) -> Proposal:
    chosen: Facts = {
        name: facts[name] for name in ("model", "tell", "urgent", "start_now", "confirm") if name in facts
    }
    for name, known in (("agent", request.agents), ("profile", request.profiles)):
        if name in facts:
            chosen[name] = spelt(facts[name], known)
    if zone := facts.get("zone"):
        chosen["zone"] = spelt(zone, available_timezones()) if zone.islower() else zone
    return proposal._replace(**chosen)


def spelt(name: str, known: Iterable[str]) -> str:
    for candidate in known:
        if candidate.lower() == name:
            return candidate
    raise Declined


def _with_timing(proposal: Proposal, facts: Facts, now: datetime, language: Language) -> Proposal:
    if proposal.zone:
        now = now.astimezone(ZoneInfo(proposal.zone))
    if proposal.kind != "fixed" and facts.keys() & LIMITS:
        raise Declined
    if proposal.kind == "once" and "start_now" in facts:
        raise Declined
    if facts.keys() & TIMING:
        build = specs.recurring if specs.recurs(facts) else specs.once
        proposal = proposal._replace(schedule=build(facts, now.replace(tzinfo=None), language.words))
    elif "since" in facts:
        raise Declined
    if facts.get("times") == 0:
        raise BadInput("a loop that runs 0 times does nothing; give a count of 1 or more")
    until = specs.end(facts, now, language.words)
    return proposal._replace(until=until or proposal.until, times=facts.get("times", proposal.times))


def _with_watch(proposal: Proposal, language: Language) -> Proposal:
    """A check with no model skips rounds, so it is set only where the task holds nothing else."""
    task = fold(proposal.mission)
    if proposal.kind != "fixed" or proposal.tell == "always" or task.text.count(ADDRESS) != 1:
        return proposal
    if re.sub(
        f"{language.down}|{language.changed}|{language.probe}|{language.stop}|[ {ADDRESS}]", "", task.text
    ):
        return proposal
    down, changed = (bool(re.search(words, task.text)) for words in (language.down, language.changed))
    if down == changed:
        return proposal
    place = task.text.index(ADDRESS)
    return proposal._replace(watch=task.source(place, place + 1).strip(), when="down" if down else "changed")
