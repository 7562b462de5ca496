"""Text that a chat service shows as it is."""

import re
from collections.abc import Callable

from autoloop_core.api import Message, fitted, plain, safe

_EVERYONE = re.compile(r"@(?=(everyone|here|channel|all|group)\b)", re.IGNORECASE | re.ASCII)


def rendered(message: Message, escape: Callable[[str], str], most: int) -> str:
    """At most `most` UTF-16 units once escaped, which is never less than the service's own count."""

    def render(trial: Message) -> str:
        return escape(_EVERYONE.sub("@\u200b", safe(plain(trial))))

    return render(fitted(message, lambda trial: len(render(trial).encode("utf-16-le")) <= 2 * most))
