"""GitHub's REST API, which GitHub Enterprise Server shares and Gitea follows closely."""

from typing import ClassVar

from autoloop_core.api import Draft
from autoloop_core.api.forge import Doc, Forge, Happening, Item, Subject, iso

from . import objects, webhooks

# Runs are listed by when they began, and a job is ended after six hours.
_LONGEST_RUN_SECONDS = 6 * 3600
_PAGE = 100
_NO_REVIEWS = ("PENDING", "REQUEST_REVIEW")


class GitHub(Forge):
    default_url = "https://github.com"
    git_user = "x-access-token"
    head_ref = "refs/pull/{}/head"
    # Both GitHub and Gitea lead from an issue's address to the pull request of that number.
    pages: ClassVar = {"issue": "issues", "pull_request": "issues", "commit": "commit"}
    settle_seconds = 5
    delivery = staticmethod(webhooks.read)

    @staticmethod
    def api_root(url: str) -> str:
        return "https://api.github.com" if url == GitHub.default_url else f"{url}/api/v3"

    @property
    def _is_gitea(self) -> bool:
        return self.api.root.endswith("/api/v1")

    async def changed(self, repo: str, since: float) -> list[Item]:
        rows = await self.api.news(f"/repos/{repo}/issues", state="all", sort="updated", since=iso(since))
        return [objects.item(repo, row) for row in rows]

    async def finished_ci(self, repo: str, since: float) -> list[Happening]:
        """With a filter, the list would end at 1,000 runs."""
        path, earliest = f"/repos/{repo}/actions/runs", since - _LONGEST_RUN_SECONDS
        runs = await self.api.news(path, "workflow_runs", lambda run: run["created_at"].time < earliest)
        if any(run["status"].text != "completed" for run in runs[_PAGE:]):
            # Its end will not change the first page.
            self.api.etags.pop(path, None)
        return [objects.ci(repo, run) for run in runs if run["status"].text == "completed"]

    async def item(self, subject: Subject) -> Item:
        family = "issues" if subject.kind == "issue" else "pulls"
        found = objects.item(subject.repo, await self.api.get(f"/repos/{subject.repo}/{family}/{subject.id}"))
        return found._replace(subject=subject)

    async def history(self, item: Item) -> list[Happening]:
        repo, kind, name = item.subject
        if kind == "commit":
            return [objects.comment(item, row) for row in await self.api.every(_comments(item.subject))]
        rows = await self.api.every(f"/repos/{repo}/issues/{name}/timeline")
        found = [happening for row in rows if (happening := _from_timeline(item, row))]
        return found + await self._reviews(item) if kind == "pull_request" else found

    async def _reviews(self, item: Item) -> list[Happening]:
        """A comment on a line is written earlier, and becomes known with its review."""
        pull = f"/repos/{item.subject.repo}/pulls/{item.subject.id}"
        rows = [
            row for row in await self.api.every(f"{pull}/reviews") if row["state"].text not in _NO_REVIEWS
        ]
        reviews = {row["id"].number: objects.review(item, row) for row in rows}
        paths = [f"{pull}/comments"] if rows else []
        if self._is_gitea:
            paths = [f"{pull}/reviews/{row['id'].number}/comments" for row in rows if row["comments_count"]]
        comments = [
            objects.review_comment(item, row)._replace(at=max(review.at, row["created_at"].time))
            for path in paths
            for row in await self.api.every(path)
            if (review := reviews.get(row["pull_request_review_id"].number))
        ]
        return [*reviews.values(), *comments]

    async def open_pulls(self, repo: str) -> list[Item]:
        return [objects.item(repo, row) for row in await self.api.every(f"/repos/{repo}/pulls", state="open")]

    async def can_write(self, repo: str, login: str) -> bool:
        found = await self.api.get(f"/repos/{repo}/collaborators/{login}/permission")
        return found["permission"].text in ("write", "admin", "owner")

    async def default_branch(self, repo: str) -> str:
        return (await self.api.get(f"/repos/{repo}"))["default_branch"].text

    async def diff(self, subject: Subject, most: int) -> str:
        path = f"/repos/{subject.repo}/pulls/{subject.id}{'.diff' if self._is_gitea else ''}"
        return await self.api.text(path, most, accept="application/vnd.github.diff")

    async def failed_jobs(self, repo: str, run: int) -> list[tuple[str, str]]:
        jobs = await self.api.news(f"/repos/{repo}/actions/runs/{run}/jobs", "jobs")
        return [
            (job["name"].text, f"/repos/{repo}/actions/jobs/{job['id'].number}/logs")
            for job in jobs
            if job["conclusion"].text in ("failure", "timed_out")
        ]

    async def post_comment(self, subject: Subject, text: str) -> None:
        await self.api.post(_comments(subject), body=text)

    async def open_draft(self, repo: str, branch: str, base: str, draft: Draft) -> int:
        """Gitea knows a draft by its title alone."""
        title = f"WIP: {draft.title}" if self._is_gitea else draft.title
        fields = {"title": title, "body": draft.body, "head": branch, "base": base, "draft": True}
        return (await self.api.post(f"/repos/{repo}/pulls", **fields))["number"].number


def _comments(subject: Subject) -> str:
    return (
        f"/repos/{subject.repo}/{'commits' if subject.kind == 'commit' else 'issues'}/{subject.id}/comments"
    )


def _from_timeline(item: Item, row: Doc) -> Happening | None:
    """The second of each pair of names is Gitea's, where a label's body says whether it was added."""
    change = Happening("closed", item, objects.actor(row["actor"] or row["user"]), row["created_at"].time)
    match row["event"].text or row["type"].text:
        case "commented" | "comment":
            return objects.comment(item, row)
        case "labeled" | "label" if row["event"] or row["body"]:
            return change._replace(action="labeled", key=row["label"]["name"].text)
        case "closed" | "close" | "merge_pull":
            return change
        case "reopened" | "reopen":
            return change._replace(action="reopened")
    return None
