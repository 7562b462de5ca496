"""What a plugin says about its vendor."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from ...model.report import Draft
from ..sources import Request
from .client import Api
from .values import Happening, Item, Subject


class Delivery(NamedTuple):
    """`vague` marks happenings that are a guess, which the item's history can make exact."""

    happenings: list[Happening]
    vague: bool = False


class Forge(ABC):
    """An instance lasts for one piece of work. Lists of happenings may be in any order."""

    default_url: ClassVar[str]
    git_user: ClassVar[str]
    head_ref: ClassVar[str]
    """The ref of a pull request's head, with `{}` for its number."""
    pages: ClassVar[dict[str, str]]
    """By kind of subject, the path between a repository's address and the id."""
    settle_seconds: ClassVar[float]
    """For how long an item can change again without a new time of update."""

    def __init__(self, api: Api) -> None:
        self.api = api

    @staticmethod
    @abstractmethod
    def api_root(url: str) -> str: ...

    @staticmethod
    @abstractmethod
    async def delivery(request: Request, secret: str) -> Delivery:
        """Raises `Unauthorized` unless the request proves that it knows the secret."""

    @abstractmethod
    async def changed(self, repo: str, since: float) -> list[Item]:
        """Issues and pull requests, by `Api.news`. Each needs only its subject and time of update."""

    @abstractmethod
    async def finished_ci(self, repo: str, since: float) -> list[Happening]:
        """By `Api.news`. `details` holds `run`, `name`, `result`, `branch` and `commit`."""

    @abstractmethod
    async def item(self, subject: Subject) -> Item: ...

    @abstractmethod
    async def history(self, item: Item) -> list[Happening]:
        """Its labels, closings, reopenings and remarks. A commit has only comments."""

    @abstractmethod
    async def open_pulls(self, repo: str) -> list[Item]: ...

    @abstractmethod
    async def can_write(self, repo: str, login: str) -> bool:
        """May raise `Missing` for one who cannot."""

    @abstractmethod
    async def default_branch(self, repo: str) -> str: ...

    @abstractmethod
    async def diff(self, subject: Subject, most: int) -> str:
        """Of a pull request. It may end once it is longer than `most`."""

    @abstractmethod
    async def failed_jobs(self, repo: str, run: int) -> list[tuple[str, str]]:
        """The name of each, and the API's path to its log."""

    @abstractmethod
    async def post_comment(self, subject: Subject, text: str) -> None: ...

    @abstractmethod
    async def open_draft(self, repo: str, branch: str, base: str, draft: Draft) -> int:
        """Gives its number."""
