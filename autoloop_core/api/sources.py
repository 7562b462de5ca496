"""Sources bring events."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..model.errors import AutoloopError, BadInput
from ..model.event import Event
from ..model.outbox import Sent
from ..model.report import Draft
from .context import Context


class Unauthorized(AutoloopError):
    """The request did not prove who sent it. It gets a 401, and is counted but not logged."""


class Request(NamedTuple):
    """A POST to `/hooks/<source>`. Header names are in lower case, and `read` gives the body."""

    headers: Mapping[str, str]
    read: Callable[[], Awaitable[bytes]]


class Checkout(NamedTuple):
    """Where a subject's code is. `base` is trusted, and `head`, a ref or a commit, is not."""

    url: str
    name: str  # a short word for the subject, which ends the name of the thread's branch
    base: str | None = None  # a branch; None is the repository's HEAD
    head: str | None = None
    default: str | None = None
    user: str = ""
    token: str = ""
    foreign: bool = False  # the head may come from outside the repository

    def __repr__(self) -> str:
        return f"Checkout({self.url!r})"


class Source:
    """Override `run`, `receive` or both. One whose subjects have a discussion and code overrides the rest.

    There, `BadInput` means never, and any other of the API's errors means later.
    """

    needs_listener = False
    """Whether it gets nothing without `[http]`."""

    signs_body = False
    """Whether a sender is known only once the body is read. An oversized one is then not logged."""

    attributes: Sequence[str] = ()
    """The keys of its events' `Standing.attributes`, which a rule's `on` may use."""

    has_places = False
    """Whether it offers `brief`, `checkout`, `comment` and `propose`."""

    async def run(self, context: Context) -> None:
        """Lasting work, such as polling. After an exception it is started again, with back-off."""

    async def receive(self, request: Request, context: Context) -> dict[str, Any]:
        """Take a request, and return the JSON of its 202 reply."""
        raise BadInput("this source takes no HTTP requests; post to a source that does")

    async def probe(self, context: Context) -> str | None:
        """For `doctor`: test the settings without changing anything, and say what was found.

        The context has no cursors, and what it stores is thrown away. An error names the fix.
        """
        return None

    async def trusts(self, actor: str, subject: str, context: Context) -> bool:
        """The verdict on an event that was stored without one. The event waits while this raises."""
        return False

    async def brief(self, subject: str, events: Sequence[Event], context: Context) -> dict[str, Any] | None:
        """What a run on the subject needs beside its events, as JSON of a bounded size."""
        return None

    async def checkout(self, subject: str, context: Context) -> Checkout | None:
        """None leaves a worktree to be made from the rule's `workdir`."""
        return None

    async def comment(self, subject: str, text: str, key: str, context: Context) -> Sent:
        """An earlier try with the same `key` may have arrived, so look for that before posting."""
        raise BadInput("this source takes no comments; remove `comment` from the rule's `reply`")

    async def propose(self, subject: str, branch: str, draft: Draft, key: str, context: Context) -> Sent:
        """Open a draft from the branch, which has been pushed, unless one is open."""
        raise BadInput("this source takes no drafts; remove `draft` from the rule's `reply`")
