"""The values that an order gives: a new timing or setting, the end of a pause, the time of one more run."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from autoloop_core.api import KnownLoop, OrderRequest, PlanRequest, Proposal

from . import corrections, specs
from .clauses import unread
from .dates import DATE_FACTS, day_said, moment_said
from .folding import LITERAL
from .forms import CADENCE, LATER, LENGTH, SETTINGS, UNTIL, Slot
from .grammar import DAY, MINUTE, TIMING, WEEK, WORKDAYS, Declined, Facts, Language, only, scan
from .proposing import with_choices
from .values import read

_CHOICES = ("zone", "agent", "model", "profile", "tell", "urgent")
# With no time given, a pause ends as the day or its part begins, and a run is well inside the part.
_PAUSE_ENDS = {None: 0, "morning": 6, "pm": 12, "night": 18}
_RUN_BEGINS: dict[str | None, int] = {"morning": 9, "pm": 15, "night": 20}


def stated(slot: Slot, text: str, language: Language, agents: tuple[str, ...]) -> Facts:
    """Declines unless the slot holds such phrases as it is for, and nothing else."""
    tokens = scan(text, language, agents)
    if LITERAL in text or not re.fullmatch(f"(?:{language.glue}|{LITERAL})*", unread(text, tokens)):
        raise Declined
    facts = read(tokens, language)
    if slot == LENGTH and facts.keys() == {"span"}:
        facts = {"length": facts["span"]}
    if facts.get("length", DAY) <= MINUTE:
        raise Declined  # "Stop for a second" is a figure of speech.
    names = facts.keys() - {"midnight"}
    if not names or (slot == LENGTH) != ("length" in names):
        raise Declined
    if slot == SETTINGS and names & {*TIMING, "zone", "bare"}:
        raise Declined
    if slot == CADENCE and not specs.recurs(facts):
        raise Declined
    return facts


def moment(
    slot: Slot, facts: Facts, request: OrderRequest, loop: KnownLoop | None, language: Language
) -> str:
    """As `Order.when` takes it. A time of day is the person's, whatever the loop's zone."""
    if facts.keys() in ({"length"}, {"delay"}):
        when = f"@in {specs.duration(*facts.values())}"
    elif facts.keys() - {*TIMING, "zone", "midnight"}:
        raise Declined
    else:
        zone = _choices(facts, request).zone
        now = request.now.astimezone(ZoneInfo(zone)) if zone else request.now
        wall = _wall(slot, facts, now.replace(tzinfo=None), language)
        elsewhere = zone or (loop and loop.proposal.zone not in (None, str(now.tzinfo)))
        when = "@at " + wall.replace(tzinfo=now.tzinfo if elsewhere else None).isoformat("T", "minutes")
    # "Run it at five" may move the loop, and so may any time given for a loop that runs once.
    if slot == LATER and (not facts.keys() & {"delay", "offset"} or (loop and loop.proposal.kind == "once")):
        raise Declined
    return when


def _wall(slot: Slot, facts: Facts, now: datetime, language: Language) -> datetime:
    if "clocks" in facts:
        return moment_said(facts, now, language.words)
    only(facts, *DATE_FACTS, "part")
    hour = (_PAUSE_ENDS if slot == UNTIL else _RUN_BEGINS).get(facts.get("part"))
    if hour is None:
        raise Declined
    day = day_said(facts, now.date())
    wall = datetime(day.year, day.month, day.day, hour)
    if wall <= now:
        raise Declined
    return wall


def edits(facts: Facts, request: OrderRequest, loop: KnownLoop, language: Language) -> Facts:
    """The fields of an order to edit."""
    if facts.keys() - {*TIMING, *_CHOICES, "bare", "midnight"}:
        raise Declined
    choices = _choices(facts, request)
    fields = {name: getattr(choices, name) for name in _CHOICES if name in facts}
    if facts.keys() & TIMING:
        zone = choices.zone or loop.proposal.zone
        now = request.now.astimezone(ZoneInfo(zone)) if zone else request.now
        fields["schedule"] = _retimed(facts, loop, now, language)
    return fields


def _choices(facts: Facts, request: OrderRequest) -> Proposal:
    return with_choices(
        Proposal("fixed", ""), facts, PlanRequest("", request.now, request.agents, request.profiles)
    )


def _retimed(said: Facts, loop: KnownLoop, now: datetime, language: Language) -> str:
    previous = loop.proposal
    if previous.kind == "once" and loop.next:
        previous = previous._replace(schedule=f"@at {loop.next.astimezone(now.tzinfo):%Y-%m-%dT%H:%M}")
    before, wall = corrections.recall(previous.schedule), now.replace(tzinfo=None)
    if previous.kind != "once":
        _check_plain(said, before)
    facts = corrections.merged(_kept_days(said, before) | said, previous)
    if not specs.recurs(facts):
        if previous.kind != "once":
            raise Declined
        return specs.once(facts, wall, language.words)
    spec = specs.recurring(facts, wall, language.words)
    if (
        "part" in said
        and "clocks" not in said
        and corrections.recall(spec).get("clocks") != before.get("clocks")
    ):
        raise Declined  # "Every evening" gives no hour to a loop of the morning.
    return spec


def _check_plain(said: Facts, before: Facts) -> None:
    """Stricter than the correction of a plan, since nobody sees this before it acts."""
    if "clocks" in said:
        corrections.check_half_of_day(said, before)
    if not specs.recurs(said):
        if "clocks" in said and len(before.get("clocks", ())) > len(said["clocks"]):
            raise Declined  # Perhaps only one of its times is to move.
        if "weekdays" in said and (len(before.get("weekdays", ())) != 1 or "nth" in before):
            raise Declined  # "Move it to Friday" may only put off a daily loop.
    days_alone = said.keys().isdisjoint({"every", "clocks"})
    if days_alone and before.get("every", DAY) < DAY and said.get("weekdays") != WORKDAYS:
        raise Declined  # "Every Monday" hardly means hourly on Mondays.


def _kept_days(said: Facts, before: Facts) -> Facts:
    days, every = before.get("weekdays", ()), said.get("every", DAY)
    if (every < DAY and days == WORKDAYS) or (every % WEEK == 0 and len(days) == 1 and "nth" not in before):
        return {"weekdays": days, "repeats": True}
    return {}
