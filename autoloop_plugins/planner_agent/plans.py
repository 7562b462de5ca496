"""The question that turns a request into a plan, and the reading of its answer."""

import json
from typing import Literal

from autoloop_core.api import PlanRequest, Proposal, Unavailable, quoted

from .answers import Answer, parsed, values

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
- urgent: true if they want to be told at once, even at night; false if they take that back
If the request is impossible or ambiguous, reply {{"refuse": "<the cause, or the question to ask>"}}.
"""


class Reply(Answer):
    kind: Literal["fixed", "once", "paced", "tracker"] | None = None
    until: str | None = None
    times: int | None = None
    watch: str | None = None
    when: Literal["changed", "down"] | None = None
    start_now: bool | None = None


def proposal_from(text: str, request: PlanRequest) -> Proposal:
    reply = parsed(Reply, text)
    given = values(reply)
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
