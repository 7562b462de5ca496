"""A source for any forge: its settings, its polling and webhooks, its trust and its replies."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Any, Self

import trio
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...model.errors import AutoloopError, BadInput, RateLimited, Unavailable
from ...model.event import Event, Receipt
from ...model.outbox import Sent
from ...model.report import Draft
from ..context import Context
from ..settings import Duration, Secret, Settings, listed
from ..sources import Checkout, Request, Source, Unauthorized
from . import briefs, polling, sightings
from .client import Api, Missing
from .forge import Forge
from .values import REMARKS, REPO, Actor, Happening, Subject

# Forges give up on a delivery after five or ten seconds.
_LOOK_UP_SECONDS = 3


def _repo(name: str) -> str:
    if not re.fullmatch(REPO, name):
        raise ValueError('write a repository as "owner/name"')
    return name.lower()


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[\w.\[\]:-]+(/[\w.~/-]*)?", url, re.ASCII):
        raise ValueError('give an address with no login in it, such as "https://git.example.com"')
    return url.rstrip("/")


Address = Annotated[str, AfterValidator(_address)]


class ForgeSettings(Settings):
    url: Address | None = None
    api: Address | None = None
    repos: Annotated[tuple[Annotated[str, AfterValidator(_repo)], ...], BeforeValidator(listed)] = ()
    token: Secret | None = None
    secret: Secret | None = None
    trust: Annotated[tuple[Annotated[str, Field(min_length=1)], ...], BeforeValidator(listed)] = ()
    every: Duration = 60

    @model_validator(mode="after")
    def _brings_events(self) -> Self:
        if not (self.secret or (self.repos and self.token)):
            raise ValueError(
                "it would get no events; give `repos` and `token` to poll, or `secret` for webhooks"
            )
        return self


class ForgeSource(Source):
    """Without a token it makes no request at all."""

    attributes = sightings.ATTRIBUTES
    signs_body = True

    def __init__(self, vendor: type[Forge], settings: ForgeSettings) -> None:
        self._vendor, self._settings = vendor, settings
        self._url = settings.url or vendor.default_url
        self._trust = {login.lower().removeprefix("@") for login in settings.trust}
        self._polled = tuple(dict.fromkeys(settings.repos)) if settings.token else ()
        self._limited: tuple[float, str] = (float("-inf"), "")
        self.has_places = bool(settings.token)
        self.needs_listener = not self._polled

    async def _token(self, context: Context) -> str:
        if not self._settings.token:
            raise BadInput("the source has no `token`; give it one")
        try:
            return await context.secret(self._settings.token)
        except Unavailable as error:
            # Unlike a network, it does not come back by itself, so it is told at once.
            raise Unauthorized(str(error)) from None

    @asynccontextmanager
    async def _forge(self, context: Context) -> AsyncIterator[Forge]:
        """A rate limit that one piece of work meets holds all the others too."""
        until, reason = self._limited
        if until > trio.current_time():
            raise RateLimited(reason, until - trio.current_time())
        token = await self._token(context)
        try:
            async with context.http() as client:
                yield self._vendor(Api(client, self._settings.api or self._vendor.api_root(self._url), token))
        except RateLimited as error:
            self._limited = (trio.current_time() + error.seconds, str(error))
            raise

    def _link(self, subject: Subject) -> str:
        return f"{self._url}/{subject.repo.lower()}/{self._vendor.pages[subject.kind]}/{subject.id}"

    async def _store(
        self,
        context: Context,
        happenings: list[Happening],
        polled: bool,
        cursor: tuple[str, Any] | None = None,
    ) -> list[Receipt]:
        found = [
            sightings.sighting(one, self._link(one.item.subject), self._trust, self.has_places, polled)
            for one in sorted(happenings, key=lambda one: one.at)
            if one.item.subject.is_sound
        ]
        return await context.witness(found, cursor) if found or cursor else []

    async def run(self, context: Context) -> None:
        if self._settings.secret and not self._polled:
            # A secret that cannot be read shows in `status` before the first delivery is turned away.
            await context.secret(self._settings.secret)
            await context.report("polling", None)
        while self._polled:
            errors = [error for repo in self._polled if (error := await self._poll(repo, context))]
            errors.sort(key=lambda error: isinstance(error, Unavailable))
            await context.report("polling", errors[0] if errors else None)
            await trio.sleep(self._settings.every)

    async def _poll(self, repo: str, context: Context) -> AutoloopError | None:
        name = f"{self._url}/{repo}"

        async def store(happenings: list[Happening], cursor: dict[str, Any]) -> None:
            await self._store(context, happenings, True, (name, cursor))

        try:
            async with self._forge(context) as forge:
                await polling.poll(forge, repo, context.cursor(name), store)
        except AutoloopError as error:
            return error
        return None

    async def receive(self, request: Request, context: Context) -> dict[str, Any]:
        if not self._settings.secret:
            raise Unauthorized("this source takes no webhooks; give it a `secret`")
        found, vague = await self._vendor.delivery(request, await context.secret(self._settings.secret))
        repos = self._settings.repos
        found = [one for one in found if one.item.subject.is_sound]
        found = [one for one in found if not repos or one.item.subject.repo.lower() in repos]
        exact = await self._looked_up(found[0], context) if found and vague and self.has_places else None
        receipts = await self._store(context, found if exact is None else exact, exact is not None)
        return {"events": [receipt._asdict() for receipt in receipts]}

    async def _looked_up(self, guess: Happening, context: Context) -> list[Happening] | None:
        """What a vague delivery stands for. Failing that, polling finds it, or the guess stands."""
        since, kinds = (
            guess.item.updated - sightings.TWIN_SECONDS,
            REMARKS if guess.action in REMARKS else (guess.action,),
        )
        with trio.move_on_after(_LOOK_UP_SECONDS), suppress(AutoloopError):
            async with self._forge(context) as forge:
                return [
                    one for one in await forge.history(guess.item) if one.action in kinds and one.at >= since
                ]
        return [] if self._polled else None

    async def probe(self, context: Context) -> str:
        """A repository is named by its place in `repos`, since the result may be pasted in public."""
        for number, repo in enumerate(self._polled, 1):
            try:
                async with self._forge(context) as forge:
                    await forge.default_branch(repo)
            except BadInput as error:
                cause = re.sub(
                    re.escape(repo).replace("/", "(?:/|%2F)"), f"<repos entry {number}>", str(error)
                )
                raise BadInput(cause) from None
        return "the token can read each of `repos`" if self._polled else "it waits for webhooks"

    async def trusts(self, actor: str, subject: str, context: Context) -> bool:
        if actor in self._trust or not self.has_places:
            return actor in self._trust
        async with self._forge(context) as forge:
            return await _can_write(forge, Subject.read(subject).repo, actor)

    async def brief(self, subject: str, events: Sequence[Event], context: Context) -> dict[str, Any] | None:
        about, known = Subject.read(subject), dict.fromkeys(self._trust, True)

        async def trusts(actor: Actor) -> bool:
            login = actor.login.lower()
            if login not in known and not actor.bot:
                known[login] = False
                with suppress(BadInput):
                    known[login] = await _can_write(forge, about.repo, login)
            return not actor.bot and known[login]

        async with self._forge(context) as forge:
            return await briefs.brief(forge, about, events, trusts)

    async def checkout(self, subject: str, context: Context) -> Checkout | None:
        if not self._settings.token:
            return None
        about, token = Subject.read(subject), await self._token(context)
        async with self._forge(context) as forge:
            default = await forge.default_branch(about.repo)
            pull = await forge.item(about) if about.kind == "pull_request" else None
        name = f"{'pr' if pull else about.kind}-{str(about.id)[:12]}"
        plain = Checkout(
            f"{self._url}/{about.repo}.git", name, default, None, default, self._vendor.git_user, token
        )
        if pull:
            return plain._replace(
                base=pull.base, head=self._vendor.head_ref.format(about.id), foreign=pull.from_fork
            )
        return plain._replace(head=str(about.id), foreign=True) if about.kind == "commit" else plain

    async def comment(self, subject: str, text: str, key: str, context: Context) -> Sent:
        about, marker = Subject.read(subject), sightings.marker(key)
        async with self._forge(context) as forge:
            earlier = await forge.history(await briefs.whole(forge, about))
            if not any(marker in one.text for one in earlier):
                await forge.post_comment(about, f"{text}\n\n{marker}")
        return Sent(subject, self._link(about))

    async def propose(self, subject: str, branch: str, draft: Draft, key: str, context: Context) -> Sent:
        """A fix to a pull request is proposed to that one's own branch."""
        about, marker = Subject.read(subject), sightings.marker(key)
        async with self._forge(context) as forge:
            pulls = [pull for pull in await forge.open_pulls(about.repo) if not pull.from_fork]
            made = next((pull.subject for pull in pulls if pull.branch == branch), None)
            if made is None:
                fixed = next((pull.branch for pull in pulls if pull.subject == about), None)
                base = fixed or await forge.default_branch(about.repo)
                body = f"{draft.body}\n\nFor {self._link(about)}\n\n{marker}".lstrip()
                number = await forge.open_draft(about.repo, branch, base, draft._replace(body=body))
                made = Subject(about.repo, "pull_request", number)
        return Sent(str(made), self._link(made))


async def _can_write(forge: Forge, repo: str, login: str) -> bool:
    with suppress(Missing):
        return bool(re.fullmatch(r"\w[\w.-]{0,254}", login, re.ASCII)) and await forge.can_write(repo, login)
    return False
