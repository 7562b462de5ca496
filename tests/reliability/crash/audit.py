"""Once all work is done: what senders and the person were told, against the log and the agents' journal."""

import json
from collections import Counter
from contextlib import suppress


def audit(log, journal_file, acknowledged, answers):
    """Give the figures of the history."""
    stored = dict(log.execute("select key, 'e' || id from events"))
    lost = [key for key, name in acknowledged.items() if stored.get(key) != name]
    assert not lost, f"{len(lost)} acknowledged events are lost, such as {lost[0]}"
    assert len(stored) == log.next_id("events") - 1, "an event is stored twice"

    journal = _read(journal_file)
    assert all(entry["alone"] for entry in journal.values()), "a thread's run met a process of its last one"
    outcomes = dict(log.execute("select 'r' || id, outcome from runs"))
    assert journal.keys() <= outcomes.keys(), "an agent ran for a run that is not in the log"
    assert set(outcomes.values()) <= {"nothing", "ask", "interrupted"}, Counter(outcomes.values())

    finished = [journal[run] for run, outcome in outcomes.items() if outcome == "nothing"]
    done = Counter(event for entry in finished for event in entry["events"])
    _require_once(done, stored, "events")
    typed = [text for text in answers.values() if text]
    _require_once(Counter(entry["answer"] for entry in finished if entry["answer"]), typed, "answers")
    resumed = log.column(
        "select json_extract(spec, '$.followup.answer.answer') from runs where purpose = 'answer'"
    )
    _require_once(Counter(resumed), typed, "resumptions")
    return {f"runs ended: {outcome}": n for outcome, n in Counter(outcomes.values()).items()} | {
        "events acknowledged": len(acknowledged),
        "events finished exactly once": len(done),
        "answers to agents, applied exactly once": len(typed),
        "answers to go on after three interruptions": len(answers) - len(typed),
        "agent processes that began work": len(journal),
        "facts in the log": log.last_seq(),
    }


def _require_once(counted, expected, what):
    wrong = {item: counted[item] for item in {*counted, *expected} if counted[item] != 1}
    assert not wrong, f"{len(wrong)} {what} did not take effect exactly once: {list(wrong.items())[:5]}"
    assert len(counted) == len(expected), f"some {what} came from nowhere"


def _read(journal_file):
    entries = []
    for line in journal_file.read_text().splitlines():
        with suppress(ValueError):
            entries.append(json.loads(line))
    by_run = {entry["run"]: entry for entry in entries}
    assert len(by_run) == len(entries), "a run's agent was started twice"
    return by_run
