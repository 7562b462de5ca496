"""Plans a loop by asking the configured agent, which has no tools for it. The core checks what comes back."""

import json
from collections.abc import Awaitable, Callable
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from autoloop_core.api import (
    BadInput,
    Descriptor,
    Planner,
    PlanRequest,
    Proposal,
    Settings,
    Unavailable,
    hookimpl,
    quoted,
)

AUTOLOOP_API = 1

PROMPT = """Turn a request for a recurring job into JSON. Do not do the task. It is now {now} in {zone}.

Request: {words}
{previous}
Reply with one JSON object, and leave out every key that the request does not give.
- kind: fixed (a cadence), once, paced (until a goal, at its own pace) or tracker (long-term research)
- mission: the task in the request's own words, without its timing
- schedule: five-field cron, "@every 2h30m", "@in 30m", "@at 2027-03-12T16:00" or "RRULE:..."; none for paced
- zone: an IANA name; until: an ISO time; times: a count
- agent: one of {agents}; model; profile: one of {profiles}. Only as the request names them
- tell: signal (only if something is wrong), always or never
- watch: an address, with when: down or changed. Only where that is the whole task
- start_now: true for a first round at once
If the request is impossible or ambiguous, reply {{"refuse": "<the cause, or the question to ask>"}}.
"""


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True)

    refuse: str | None = None
    kind: Literal["fixed", "once", "paced", "tracker"] | None = None
    mission: str | None = None
    schedule: str | None = None
    zone: str | None = None
    until: str | None = None
    times: int | None = None
    agent: str | None = None
    model: str | None = None
    profile: str | None = None
    tell: Literal["signal", "always", "never"] | None = None
    watch: str | None = None
    when: Literal["changed", "down"] | None = None
    start_now: bool | None = None


class AgentPlanner(Planner):
    async def plan(self, request: PlanRequest, ask: Callable[[str], Awaitable[str]]) -> Proposal:
        text = await ask(prompt_for(request))
        try:
            reply = Reply.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError:
            reply = Reply()
        if reply.refuse:
            raise BadInput(reply.refuse[:500])
        given = {key: value for key, value in reply.model_dump(exclude={"refuse"}).items() if value}
        if request.previous and given:
            return request.previous._replace(**given)
        if not (reply.kind and reply.mission):
            raise Unavailable("the agent's reply holds no plan")
        return Proposal(**given)


def prompt_for(request: PlanRequest) -> str:
    previous = ""
    if request.previous:
        given = {
            key: value for key, value in request.previous._asdict().items() if value and key != "confirm"
        }
        plan = quoted(json.dumps(given, ensure_ascii=False))
        previous = f"It corrects this plan, so give only the keys that change: {plan}\n"
    return PROMPT.format(
        now=f"{request.now:%A %Y-%m-%d %H:%M}",
        zone=request.now.tzinfo,
        words=quoted(request.words),
        previous=previous,
        agents=list(request.agents),
        profiles=list(request.profiles),
    )


@hookimpl
def autoloop_planners() -> list[Descriptor[Planner]]:
    return [Descriptor("agent", Settings, lambda _: AgentPlanner())]
