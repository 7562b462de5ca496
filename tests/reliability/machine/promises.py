"""The design's promises, as checks of the product against the model."""

from .model import DEEPEST, periods

WIDTH = {"read": 0, "edit": 1, "full": 2}
TOTALS = ("runs_per_day", "usd_per_day", "usd_per_month")


def check_state(model, log):
    stored = log.execute(
        """select rule, source, subject, running, (select run from cards where id = question),
        json_extract(followup, '$.purpose'), json_extract(followup, '$.after'), waiting,
        (select group_concat(event) from queue where thread = threads.id) from threads order by id"""
    ).fetchall()
    expected = [
        (
            *(*route, thread.running, thread.asked_by, *(thread.owed or (None, None))[:2]),
            *(bool(thread.queue), ",".join(map(str, thread.queue)) or None),
        )
        for route, thread in model.threads.items()
    ]
    assert stored == expected, f"the threads differ from the model: {set(stored) ^ set(expected)}"
    assert log.column("select id from runs where ended is null order by id") == list(model.running)
    assert log.next_id("events") == len(model.events) + 1, "an event is lost, or a refused one was kept"
    causes = log.column("select cause from cards where state = 'open' and cause not null")
    assert len(causes) == len(set(causes)), f"a cause has two open cards: {causes}"


def check_start(model, thread, spec, now):
    assert not thread.running, "a thread runs two things at once"
    assert not thread.asked_by, "a thread runs while its question is open"
    assert not {"", thread.rule} & model.paused.keys(), "paused work started"
    assert _has_room(model, spec.rule), "concurrency or a folder's exclusion is broken"
    _check_events(model, thread, spec)
    _check_rule(model, thread, spec)
    check_caps(model, thread, spec, now)


def _check_events(model, thread, spec):
    """A queued event joins exactly one line of runs, and an answer starts exactly one."""
    owed = thread.owed
    before = model.runs[owed.after].spec if owed else None
    carried = before.events if owed else ()
    joins = not owed or owed.purpose == "answer"
    room = max(0, spec.rule.limits.events_per_run - len(carried)) if joins else 0
    assert spec.events, "a run has no events"
    assert spec.events == carried + tuple(thread.queue[:room]), "a run has the wrong events"
    assert spec.purpose == (owed.purpose if owed else "event")
    answer = spec.answer and (spec.answer.card, spec.answer.answer)
    assert answer == (owed and owed.answer), "a run has the wrong answer"
    assert spec.depth == max(model.events[event].depth for event in spec.events) <= DEEPEST
    if not owed:
        assert (spec.depth, spec.chain) in [model.events[event] for event in spec.events]
    else:
        assert spec.chain == (f"c{owed.answer[0]}" if owed.purpose == "answer" else before.chain)


def _continued(model, thread):
    """The rule whose conversation the next run goes on with. A person's retry takes today's rule."""
    if not thread.owed:
        return None
    last = model.runs[thread.owed.after]
    bound = thread.owed.purpose != "again" and (last.has_conversation or thread.owed.answer)
    return last.spec.rule if bound or thread.rule not in model.rules else None


def _current(model, thread):
    return (model.defined if thread.owed else model.rules).get(thread.rule)


def _check_rule(model, thread, spec):
    rule, before, current = spec.rule, _continued(model, thread), _current(model, thread)
    if before is None:
        assert rule == current, "new work does not follow the configuration"
        return
    assert (rule.agent.name, rule.model, rule.folder) == (before.agent.name, before.model, before.folder)
    for bound in filter(None, (before, current)):
        given, most = rule.access, bound.access
        assert WIDTH[given.permissions] <= WIDTH[most.permissions], "a resumed run has wider permissions"
        assert given.network <= most.network, "a resumed run has gained the network"
        assert most.permissions == "full" or set(given.readable) <= set(most.readable)
        assert rule.env.keys() <= bound.env.keys(), "a resumed run has gained a secret"
    last = model.runs[thread.owed.after]
    if thread.owed.purpose == "answer" and last.has_conversation:
        assert spec.conversation.id == last.spec.conversation.id, "an answer left its conversation"


def check_caps(model, thread, spec, now):
    own = spec.rule.limits
    caps = [(limit, "", limit, getattr(model.limits, limit)) for limit in TOTALS]
    caps += [
        (limit, thread.rule, f"{limit}:{thread.rule}", getattr(own, limit))
        for limit in TOTALS
        if getattr(own, limit) < getattr(model.limits, limit)
    ]
    caps.append(("runs_per_chain", "", f"runs_per_chain:{spec.chain}", own.runs_per_chain))
    if model.is_from_outside(thread, spec):
        limit = "runs_per_subject_hour"
        caps.append((limit, "", f"{limit}:{thread.rule}", own.runs_per_subject_hour))
    for limit, scope, cause, cap in caps:
        used = model.amount(limit, scope, thread, spec.chain, now)
        assert used < model.allowance(cause, cap, now), f"a run started past {cause}: {used} of {cap}"


def _overlap(one, other):
    return f"{one.folder}/".startswith(f"{other.folder}/") or other.folder.startswith(f"{one.folder}/")


def _writes(rule):
    return rule.access.permissions != "read"


def _has_room(model, rule):
    running = [run.spec.rule for run in model.running.values()]
    return (
        len(running) < model.limits.concurrency
        and sum(other.name == rule.name for other in running) < rule.limits.concurrency
        and not any(_overlap(rule, other) and (_writes(rule) or _writes(other)) for other in running)
    )


def _next_rule(model, thread):
    before, current = _continued(model, thread), _current(model, thread)
    if not (before and current):
        return before or current
    return before._replace(
        access=min(before.access, current.access, key=lambda access: WIDTH[access.permissions]),
        limits=current.limits,
    )


def check_nothing_idles(model, holds, now):
    """After a look, whatever has not started has a reason."""
    held = {
        (hold.scope, hold.target) for hold in holds if hold.scope != "agent" or hold.since <= now < hold.until
    }
    if ("all", "") in held or len(model.running) >= model.limits.concurrency:
        return
    trying = {run.spec.rule.agent.name for run in model.running.values()}
    held |= {("agent", hold.target) for hold in holds if hold.scope == "agent" and hold.target in trying}
    ready = [
        (number, rule)
        for number, thread in enumerate(model.threads.values(), 1)
        if thread.has_work
        and not (thread.running or thread.asked_by)
        and (rule := _next_rule(model, thread))
        and not held & {("rule", rule.name), ("thread", str(number)), ("agent", rule.agent.name)}
    ]
    # A writer that waits for its folder may keep others out of it.
    blocked_writers = [rule for _, rule in ready if _writes(rule) and not _has_room(model, rule)]
    for number, rule in ready:
        yields = any(_overlap(rule, writer) for writer in blocked_writers)
        assert yields or not _has_room(model, rule), f"thread {number} could start, and did not"


def check_holds(model, holds, earlier, now):
    """After a look, no hold has outlived its time, and a new one for a limit has that limit behind it."""
    assert {hold.target: hold.until for hold in holds if hold.topic == "paused"} == model.paused
    for hold in holds:
        assert hold.scope == "agent" or hold.until is None or now < hold.until, f"{hold.cause} is overdue"
        if hold.topic in ("limit", "chain_limit") and hold not in earlier:
            thread = model.thread(int(hold.target)) if hold.scope == "thread" else None
            limit, _, chain = hold.cause.partition(":")
            used = model.amount(limit, hold.target, thread, chain, now)
            assert used >= model.allowance(hold.cause, hold.details["cap"], now), (
                f"{hold.cause} is not reached"
            )


def check_history(model, world):
    cut = world.log.column("select cause from cards where cause like 'depth:%'")
    assert sorted(cut) == sorted(f"depth:{chain}" for chain in model.cut_chains), "one notice per cut chain"
    today, day = world.status()["spend"]["today"], periods(world.now)[0]
    assert today["runs"] == model.used["runs_per_day", day, ""]
    assert abs(today["usd"] - model.used["usd_per_day", day, ""]) < 1e-6
