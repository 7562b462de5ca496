"""How many characters of a prompt are autoloop's own, for a rule and for each kind of loop."""

from pathlib import Path

from autoloop_core.actions import answering, dispatch, finishing, intake, jobs
from autoloop_core.decide.loops import loop_from
from autoloop_core.model.plan import Proposal
from autoloop_core.model.result import Result, Usage
from autoloop_core.store import cards, configs
from autoloop_core.text.prompts import prompt

from .rig import Rig, Row, block

INPUT = Path("/home/someone/.local/share/autoloop/runs/r12345/input.json")
MISSION, QUESTION, CHOICE = "Do the work.", "Merge now?", "Yes"
EMITTING = f"""
[rules.emitting]
on = {{ type = "emitting" }}
prompt = "{MISSION}"
permissions = "full"
emits = ["review.*"]
"""
LOOPS = {"fixed": "@every 1d", "once": "@in 1d", "paced": None, "tracker": None}


def own_words(log, report):
    """Of the run that starts now, which is then ended with the report. The input file's path counts."""
    (run,) = dispatch.look(log).started
    finishing.open_conversation(log, run.id, run.spec.conversation.id)
    finishing.finish(log, run.id, Result(report, Usage(usd=0)), 1)
    text = prompt(run.spec, INPUT, True, log.now)
    return len(text) - sum(len(words) for words in (MISSION, QUESTION, CHOICE) if words in text)


def first_and_resumed(log):
    first = own_words(log, block("ask", ask={"title": QUESTION, "options": [CHOICE, "No"]}))
    (question,) = cards.open_of_kind(log, "question")
    answering.answer(log, question.id, 1, None)
    return first, own_words(log, block("nothing"))


def measure(folder, scale):
    with Rig(folder / "home", EMITTING).log() as log:
        intake.submit(log, "bench", {"type": "emitting", "subject": "example/widget#123"})
        sizes = {"rule": first_and_resumed(log)}
        for kind, schedule in LOOPS.items():
            loop = loop_from(Proposal(kind, MISSION, schedule), "new", configs.current(log), log.clock())
            name = jobs.create(log, loop, True)
            sizes[f"{kind} loop"] = first_and_resumed(log)
            jobs.archive(log, name)
    for place, (what, most) in enumerate((("a first prompt", 1500), ("a resume", 500))):
        size, longest = max((found[place], name) for name, found in sizes.items())
        beside = f"{sizes['rule'][place]:,} for a rule"
        yield Row(
            f"Own characters in {what}, at most", f"{size:,} ({longest})", beside, f"≤ {most:,}", size <= most
        )
