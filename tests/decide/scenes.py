"""Inputs for decisions. Each id has its own value, so that one used in another's place shows."""

from autoloop_core.decide.scene import Scene
from autoloop_core.model.config import Config, Loops
from autoloop_core.model.loop import Job, Loop, Memory, Timer
from autoloop_core.model.result import Failure, Result, Usage
from autoloop_core.model.run import Answer, Conversation, Run, RunSpec
from tests.support.world import START, ZONE, agent, block, rule

NOW, RUN, THREAD, ASKING_THREAD = START, 7, 3, 4
OPS = ("ops",)
WORK = rule(notify=OPS, emits=("review.*",))
ANSWER = Answer(9, "Merge?", "CI is green.", "Merge")
PROFILES = (rule("", folder=""), rule("github"), rule("wide"))
CONFIG = Config(
    agents=(agent(), agent("second")), timezone=ZONE, loops=Loops(PROFILES, ("words",), 60, "/home")
)


def run(of=WORK, followup=None, resumes=None, handle="h", **fields):
    spec = RunSpec(of, "widget", Conversation("conv", resumes), (1,), ("job",), 2, "e1", followup, True)
    return Run(RUN, THREAD, spec, NOW, handle, **fields)


def job(kind="fixed", timer=None, memory=None, **fields):
    loop = Loop("j1", kind, **{"mission": "Check staging."} | fields)
    return Job(loop, timer or Timer(), Memory(**memory or {}))


def scene(result=None, of=None, **fields):
    return Scene(of or run(), result, 1, NOW, CONFIG, True, 0, (), (), None, ASKING_THREAD)._replace(**fields)


def round_of(loop, result=None, followup=None, tell="signal", **fields):
    its_rule = WORK._replace(name="j1", kind=loop.loop.kind, prompt="Check staging.", tell=tell)
    return scene(result, run(its_rule, followup), job=loop, **fields)


def reported(outcome="done", usd=0.0, **fields):
    return Result(block(outcome, **fields), Usage(usd=usd))


def failed(kind, message="it broke", reset_at=None):
    return Result(failure=Failure(kind, message, reset_at))


def only(kind, decisions):
    return [decision for decision in decisions if isinstance(decision, kind)]
