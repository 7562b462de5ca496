"""Finding a rule by its name, whether the file or the person's words made it."""

from contextlib import suppress
from difflib import get_close_matches
from unicodedata import normalize

from ..decide.loops import rule_of, talk_rule
from ..model.chat import TALK
from ..model.config import Config, Rule
from ..model.errors import BadInput, Damaged
from ..model.loop import Job
from ..store import configs, holds, loops
from ..store.log import Log


def find(log: Log, config: Config, name: str) -> Rule | None:
    """None where it is gone, or is a loop that the configuration no longer provides for."""
    if rule := config.rule(name):
        return rule
    try:
        if name == TALK:
            return talk_rule(config)
        job = loops.get(log, name)
        return rule_of(job.loop, config) if job and job.loop.mission else None
    except (BadInput, Damaged):
        return None


def last_defined(log: Log, name: str) -> Rule | None:
    """A rule that `find` no longer gives. A loop is bound by its profile, whatever became of its agent."""
    job = loops.get(log, name)
    for config in configs.newest_first(log):
        with suppress(BadInput):
            if job and job.loop.mission:
                return rule_of(job.loop._replace(agent=None), config)
            if rule := config.rule(name):
                return rule
    return None


def require_rule(log: Log, name: str) -> None:
    known = [rule.name for rule in configs.current(log).rules]
    if name not in (*known, TALK) and not loops.get(log, name):
        close = get_close_matches(name.lower(), known, 1)
        fix = f"did you mean {close[0]}?" if close else "`autoloop status` lists the rules and loops"
        raise BadInput(f"there is no rule {name[:80]!r}; {fix}")


def require_job(log: Log, name: str) -> Job:
    """An id is read with or without its letter, in either case and either width."""
    tidy = normalize("NFKC", name).strip().lower()
    job = loops.get(log, name) or loops.get(log, tidy) or loops.get(log, f"j{tidy}")
    if job is None:
        raise BadInput(f"there is no loop {name[:80]!r}; `autoloop job list --all` lists them")
    return job


def state_of(log: Log, name: str, rule: Rule | None) -> str:
    holding = holds.on(log, "all") + holds.on(log, "rule", name)
    if any(hold.topic in ("paused", "failing") for hold in holding):
        return "paused"
    return "held" if holding or rule is None or holds.on(log, "agent", rule.agent.name) else "active"


def state_of_loop(log: Log, job: Job, rule: Rule | None) -> str:
    """Only a loop that would run can be paused or held."""
    return state_of(log, job.loop.name, rule) if job.timer.state == "active" else job.timer.state
