"""WeCom's codes, as the errors that say what to do."""

from autoloop_core.api import BadInput, RateLimited, Unavailable
from autoloop_core.api.bots import told
from autoloop_core.api.document import Doc

_TOO_FAST = 45009
# The same code is given for a person who has never written to the bot.
_TOO_FAST_FOR_CHAT = 846607


def judge(reply: Doc, fix: str, *hidden: str) -> None:
    code = reply["errcode"].value
    if type(code) is not int:
        raise Unavailable("the reply is not WeCom's; check the notifier's address")
    # The hint differs every time, and would make one lasting fault look like many.
    words = told(reply["errmsg"].text.partition(", hint:")[0], *hidden)
    said = f"WeCom answers {code} ({words})"
    if code == _TOO_FAST:
        raise RateLimited(said, 60)
    if code == _TOO_FAST_FOR_CHAT:
        raise RateLimited(f"{said}; if this lasts, write to the bot once", 60)
    if code == -1:
        raise Unavailable(said)
    if code:
        raise BadInput(f"{said}; {fix}")
