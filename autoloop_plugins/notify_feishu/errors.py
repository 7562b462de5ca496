"""Feishu's codes, as the errors that say what to do."""

from autoloop_core.api import BadInput, RateLimited, Unavailable
from autoloop_core.api.bots import Reply
from autoloop_core.api.document import Doc

STALE_TOKEN = (99991661, 99991663, 99991671)
_THROTTLED = (99991400, 230020, 11232)
_QUOTA_SPENT = 99991403
# The first two come from the long connection, and the last means that a send is still under way.
_PASSING = (1, 1000040343, 230049)
CREDENTIALS = 'check `app_id` and `app_secret`, and for Lark set `url = "https://open.larksuite.com"`'
_FIXES = {
    99991543: CREDENTIALS,
    99991662: "enable the app in the admin console",
    99991672: "grant the app the scope im:message:send_as_bot, and publish a version",
    230006: "add the bot feature to the app, and publish a version",
    230013: "add the person to the app's availability, and publish a version",
    230027: "grant the app the scope im:message:send_as_bot, and publish a version",
    19001: "copy the bot's webhook address again",
    19021: "check `signing_secret`, and this machine's clock",
    19022: "add this machine's address to the bot's IP list, or use its signature instead",
    19024: "turn off the bot's keywords, and use its signature instead",
}


def judged(reply: Reply, fix: str = "look up the code in Feishu's documentation") -> Doc:
    """The body of a reply that says success."""
    code = reply.body["code"].value
    if type(code) is not int:
        raise Unavailable(f"the reply (HTTP {reply.status}) is not Feishu's; check the notifier's address")
    if code == 0:
        return reply.body
    said = f"Feishu answers {code} ({reply.words('msg')})"
    if code == _QUOTA_SPENT:
        raise BadInput(f"{said}; the organisation's API calls for this month are spent")
    if code in _THROTTLED or reply.status == 429:
        reset = reply.headers.get("x-ogw-ratelimit-reset", "")
        raise RateLimited(said, min(max(float(reset), 1), 3600) if reset.isdecimal() else 10)
    if code in _PASSING:
        raise Unavailable(said)
    raise BadInput(f"{said}; {_FIXES.get(code, fix)}")
