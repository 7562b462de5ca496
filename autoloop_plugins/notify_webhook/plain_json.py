"""A card as JSON, for a receiver of the person's own. It gets no ticket, so it cannot answer."""

from autoloop_core.api import Context, Delivery, Message, Pace, plain, safe
from autoloop_core.api.document import Doc

from .calling import WHO, Address, Format, call, refusal


class PlainJson(Format):
    pace = Pace(60, 60)

    async def send(self, address: Address, message: Message, delivery: Delivery, context: Context) -> None:
        body = {
            "id": delivery.key,
            "card": message.card,
            "kind": "question" if message.ticket else "notice",
            "title": safe(message.title),
            "text": safe(message.text),
            "options": list(map(safe, message.options)),
            "footer": safe(message.footer),
            "language": message.language,
            "plain": safe(plain(message)),
        }
        headers = address.headers | {"idempotency-key": delivery.key}
        reply = await call(context, "POST", address.url.geturl(), json=body, headers=headers)
        if not reply.accepted or _denies(reply.body):
            raise refusal(WHO, reply, reply.body["errcode"].value, "check `webhook`, `format` and `token`")


def _denies(body: Doc) -> bool:
    """The usual ways to say no under HTTP 200."""
    failed = body["ok"].value is False or body["success"].value is False
    return failed or any(
        body[key].value not in (None, 0, "0", "", [], {}) for key in ("errcode", "error", "errors")
    )
