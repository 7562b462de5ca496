"""One run, from its frozen spec to a checked result. Nothing that an agent plugin does escapes it."""

from contextlib import suppress
from pathlib import Path

import trio

from ..actions import health, job_views
from ..api import Agent
from ..api.settings import is_secret_reference
from ..host import environment
from ..host.context import Services
from ..host.plugins import describe
from ..host.returns import checked_result
from ..model.config import Rule
from ..model.errors import BadInput, Unavailable
from ..model.result import Failure, FailureKind, Result
from ..model.run import Run
from ..store import holds
from ..text.prompts import prompt
from ..text.views import duration
from .input_file import write_input
from .places import SourceAway, furnish
from .turn import RunTurn


async def perform(services: Services, run: Run) -> tuple[Result, bool]:
    """The result, and whether the agent remembers its conversations."""
    rule = run.spec.rule
    try:
        agent: Agent = services.plugins.create("agent", rule.agent)
    except (Exception, SystemExit) as error:
        return _failed("missing", describe(error)), True
    result = _failed("error", f"it was ended at its timeout of {duration(rule.limits.timeout)}")
    with trio.move_on_after(rule.limits.timeout):
        result = await _attempt(services, run, agent)
    if result.text:
        with suppress(OSError):
            (services.home.run_folder(run.id) / "message.md").write_text(result.text, "utf-8", "replace")
    return result, bool(getattr(agent, "remembers", True))


async def _attempt(services: Services, run: Run, agent: Agent) -> Result:
    try:
        turn = await _prepare(services, run, agent)
    except SourceAway as error:
        return _masked(services, _failed("source", str(error)))
    except (Unavailable, OSError) as error:
        return _masked(services, _failed("server", f"the run could not be prepared: {error}"))
    except (Exception, SystemExit) as error:
        return _masked(services, _failed("error", describe(error)))
    crash = None
    try:
        agent.fit(turn.access)
        result = checked_result(await agent.run(turn))
    except* Unavailable as errors:
        result = _failed("missing", describe(errors))
    except* BadInput as errors:
        result = _failed("error", describe(errors))
    except* (Exception, SystemExit) as errors:
        crash = services.secrets.mask(describe(errors))
        result = _failed("error", f"the agent's plugin crashed: {crash}")
    name = services.plugins.label("agent", run.spec.rule.agent)
    if crash or name in holds.failed_plugins(services.writer.log):
        await services.writer.insist(health.set_health, name, crash, quietly=True)
    return _masked(services, result)


async def ready_for(services: Services, rule: Rule) -> dict[str, str]:
    """See that the rule's folder is there, and give its `env`."""
    folder = Path(rule.folder)
    if folder.is_relative_to(services.home.work):
        folder.mkdir(parents=True, exist_ok=True)
    if not folder.is_dir():
        raise BadInput(f"there is no folder {folder}; make it, or mend the rule's `workdir`")
    return await _env_of(services, rule)


async def _env_of(services: Services, rule: Rule) -> dict[str, str]:
    return {
        environment.spelled(name): await services.secrets.get(value) if is_secret_reference(value) else value
        for name, value in rule.env.items()
    }


async def _prepare(services: Services, run: Run, agent: Agent) -> RunTurn:
    rule, home = run.spec.rule, services.home
    env = await (_env_of if rule.worktree else ready_for)(services, rule)
    more, readable = await furnish(services, run, agent.steering_files, env)
    if rule.kind == "tracker":
        job_views.write_findings(services.writer.log, home, rule.name)
    await write_input(services, run, more)
    text = prompt(
        run.spec, home.input_file(run.id), getattr(agent, "remembers", True), services.writer.log.clock()
    )
    (home.run_folder(run.id) / "prompt.md").write_text(text, "utf-8")
    turn = RunTurn(services, run, text, env)
    turn.access = turn.access._replace(readable=turn.access.readable + readable)
    return turn


def _failed(kind: FailureKind, message: str) -> Result:
    return Result(failure=Failure(kind, message))


def _masked(services: Services, result: Result) -> Result:
    mask, failure = services.secrets.mask, result.failure
    return result._replace(
        text=mask(result.text), failure=failure and failure._replace(message=mask(failure.message))
    )
