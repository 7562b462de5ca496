"""A card as JSON, for a receiver of the person's own. It gets no ticket, so it cannot answer."""

from typing import Any

from autoloop_core.api import Context, Delivery, Message, Pace, plain, safe

from .calling import Address, Format, call, refusal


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
        if not reply.accepted or _denies(reply.fields):
            raise refusal(
                "the webhook", reply, reply.fields.get("errcode"), "check `webhook`, `format` and `token`"
            )


def _denies(fields: dict[str, Any]) -> bool:
    """The usual ways to say no under HTTP 200."""
    failed = fields.get("ok") is False or fields.get("success") is False
    return failed or any(
        fields.get(key) not in (None, 0, "0", "", [], {}) for key in ("errcode", "error", "errors")
    )
