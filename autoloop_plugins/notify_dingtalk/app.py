"""An app's robot. It sends by staff id, which lasts, and never to a reply address, which expires."""

from autoloop_core.api import (
    BadInput,
    Context,
    Delivery,
    Message,
    Notifier,
    Pace,
    RateLimited,
    Unavailable,
    fitted,
)
from autoloop_core.api.bots import Reply, Token, as_json, call, size
from autoloop_core.api.document import Doc

from . import rendering, stream

_MOST_CHARACTERS, _MOST_BYTES = 5000, 15_000
_THROTTLED = ("qpslimit", "too.fast", "toofast", "throttling")
_CREDENTIALS = "check `client_id` and `client_secret`"
_SENDING = "grant the app qyapi_robot_sendmsg and publish it, and check `robot_code`"


class App(Notifier):
    converses = True
    pace = Pace(20, 60)

    def __init__(self, url: str, client_id: str, secret: str, robot_code: str) -> None:
        self._url, self._client_id, self._secret, self._robot_code = url, client_id, secret, robot_code
        self._token = Token(self._new_token)

    async def send(self, message: Message, delivery: Delivery, context: Context) -> str | None:
        url = f"{self._url}/v1.0/robot/oToMessages/batchSend"
        body = {
            "robotCode": self._robot_code,
            "userIds": [delivery.person],
            **_content(fitted(message, _fits)),
        }
        reply = await self._token.use(
            context,
            lambda token: call(context, url, body, {"x-acs-dingtalk-access-token": token}),
            lambda reply: reply.status == 401 or reply.body["code"].text == "InvalidAuthentication",
        )
        # A reply that says success may still list the person as left out.
        if reply.body["flowControlledStaffIdList"]:
            raise RateLimited("DingTalk holds back messages to this person for now", 60)
        if reply.body["invalidStaffIdList"]:
            raise BadInput("DingTalk does not know the person; add them to the app's visible range")
        return _judged(reply, "processQueryKey", _SENDING)["processQueryKey"].text

    async def listen(self, context: Context) -> None:
        while True:
            login = {"clientId": self._client_id, "clientSecret": await context.secret(self._secret)}
            body = {**login, "subscriptions": [{"type": "CALLBACK", "topic": stream.MESSAGES}]}
            reply = await call(context, f"{self._url}/v1.0/gateway/connections/open", body)
            await stream.serve(context, _judged(reply, "ticket", _CREDENTIALS))

    async def probe(self, context: Context) -> str:
        """A second connection would take messages that are meant for the daemon."""
        await self._new_token(context)
        return "DingTalk accepts the app's id and secret"

    async def _new_token(self, context: Context) -> tuple[str, int]:
        login = {"appKey": self._client_id, "appSecret": await context.secret(self._secret)}
        reply = await call(context, f"{self._url}/v1.0/oauth2/accessToken", login)
        found = _judged(reply, "accessToken", _CREDENTIALS)
        return found["accessToken"].text, found["expireIn"].number


def _content(message: Message) -> dict[str, str]:
    if message.ticket and message.card and message.options:
        return {"msgKey": "sampleMarkdown", "msgParam": as_json(rendering.question(message))}
    return {"msgKey": "sampleText", "msgParam": as_json({"content": rendering.text(message)})}


def _fits(message: Message) -> bool:
    content = _content(message)["msgParam"]
    return len(content) <= _MOST_CHARACTERS and size(content) <= _MOST_BYTES


def _judged(reply: Reply, wanted: str, fix: str) -> Doc:
    """The body of a reply that holds what was asked for."""
    code = reply.words("code")
    if reply.status == 200 and reply.body[wanted].text:
        return reply.body
    if not code:
        raise Unavailable(f"the reply (HTTP {reply.status}) is not DingTalk's; check the notifier's `url`")
    said = f"DingTalk answers {code} ({reply.words('message')})"
    if reply.status == 429 or any(sign in code.lower() for sign in _THROTTLED):
        raise RateLimited(said, 60)
    raise BadInput(f"{said}; {fix}")
