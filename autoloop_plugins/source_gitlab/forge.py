"""GitLab's REST API."""

import re
from typing import ClassVar
from urllib.parse import quote

from autoloop_core.api import Draft
from autoloop_core.api.forge import Doc, Forge, Happening, Item, Subject, iso

from . import objects, webhooks

DEVELOPER = 30
_FAMILIES = {"issue": "issues", "pull_request": "merge_requests", "commit": "repository/commits"}
_DIFF_PAGE = 30


def without_quick_actions(text: str) -> str:
    """GitLab carries out a line that starts with a slash. Markdown shows an escaped one the same."""
    return re.sub(r"(?m)^([^\S\n]*)/", r"\1\\/", text.replace("\r", ""))


def _project(repo: str) -> str:
    return f"/projects/{quote(repo, safe='')}"


def _path(subject: Subject) -> str:
    return f"{_project(subject.repo)}/{_FAMILIES[subject.kind]}/{subject.id}"


class GitLab(Forge):
    default_url = "https://gitlab.com"
    git_user = "oauth2"
    head_ref = "refs/merge-requests/{}/head"
    pages: ClassVar = {"issue": "-/issues", "pull_request": "-/merge_requests", "commit": "-/commit"}
    # A note sets its item's time of update at most once a minute.
    settle_seconds = 90
    delivery = staticmethod(webhooks.read)

    @staticmethod
    def api_root(url: str) -> str:
        return f"{url}/api/v4"

    async def changed(self, repo: str, since: float) -> list[Item]:
        query = {"updated_after": iso(since), "order_by": "updated_at", "scope": "all"}
        return [
            objects.item(repo, row, family == "merge_requests")
            for family in ("issues", "merge_requests")
            for row in await self.api.news(f"{_project(repo)}/{family}", "", None, **query)
        ]

    async def finished_ci(self, repo: str, since: float) -> list[Happening]:
        """The list names neither who started a pipeline nor when it ended."""
        found, path = [], f"{_project(repo)}/pipelines"
        for row in await self.api.news(path, updated_after=iso(since), order_by="updated_at"):
            if row["status"].text not in objects.RESULTS:
                continue
            pipeline, number = await self.api.get(f"{path}/{row['id'].number}"), objects.merge_request_of(row)
            request = await self.api.get(_path(Subject(repo, "pull_request", number))) if number else Doc()
            if pipeline["status"].text in objects.RESULTS:
                found.append(objects.ci(repo, pipeline, pipeline["user"], request))
        return found

    async def item(self, subject: Subject) -> Item:
        found = objects.item(subject.repo, await self.api.get(_path(subject)), subject.kind == "pull_request")
        return found._replace(subject=subject)

    async def history(self, item: Item) -> list[Happening]:
        """Internal notes are left out, since an agent's reply could make them public."""
        path, found = _path(item.subject), []
        if item.subject.kind == "commit":
            return [
                objects.note(item, row, row["author"]) for row in await self.api.every(f"{path}/comments")
            ]
        for row in await self.api.every(f"{path}/notes", sort="asc"):
            if not (row["system"] or row["internal"]):
                found.append(objects.note(item, row, row["author"]))
            elif row["system"] and row["body"].text == "approved this merge request":
                found.append(objects.approval(item, objects.actor(row["author"]), row["created_at"].time))
        for kind in ("label", "state"):
            rows = await self.api.every(f"{path}/resource_{kind}_events")
            found += [happening for row in rows if (happening := _change(item, row))]
        return found

    async def open_pulls(self, repo: str) -> list[Item]:
        rows = await self.api.every(f"{_project(repo)}/merge_requests", state="opened", scope="all")
        return [objects.item(repo, row, True) for row in rows]

    async def can_write(self, repo: str, login: str) -> bool:
        for user in await self.api.get("/users", username=login):
            member = await self.api.get(f"{_project(repo)}/members/all/{user['id'].number}")
            return member["access_level"].number >= DEVELOPER and member["state"].text == "active"
        return False

    async def default_branch(self, repo: str) -> str:
        return (await self.api.get(_project(repo)))["default_branch"].text

    async def diff(self, subject: Subject, most: int) -> str:
        text, page = "", 1
        while len(text) <= most:
            files = list(await self.api.get(f"{_path(subject)}/diffs", page=page, per_page=_DIFF_PAGE))
            for file in files:
                text += f"--- a/{file['old_path'].text}\n+++ b/{file['new_path'].text}\n{file['diff'].text}"
            if len(files) < _DIFF_PAGE:
                break
            page += 1
        return text

    async def failed_jobs(self, repo: str, run: int) -> list[tuple[str, str]]:
        jobs = await self.api.every(f"{_project(repo)}/pipelines/{run}/jobs", scope="failed")
        jobs.sort(key=lambda job: bool(job["allow_failure"]))
        return [(job["name"].text, f"{_project(repo)}/jobs/{job['id'].number}/trace") for job in jobs]

    async def post_comment(self, subject: Subject, text: str) -> None:
        place, field = ("comments", "note") if subject.kind == "commit" else ("notes", "body")
        await self.api.post(f"{_path(subject)}/{place}", **{field: without_quick_actions(text)})

    async def open_draft(self, repo: str, branch: str, base: str, draft: Draft) -> int:
        made = await self.api.post(
            f"{_project(repo)}/merge_requests",
            source_branch=branch,
            target_branch=base,
            title=f"Draft: {draft.title}",
            description=without_quick_actions(draft.body),
        )
        return made["iid"].number


def _change(item: Item, row: Doc) -> Happening | None:
    change = Happening("closed", item, objects.actor(row["user"]), row["created_at"].time)
    match row["action"].text or row["state"].text:
        case "add" if row["label"]:
            return change._replace(action="labeled", key=row["label"]["name"].text)
        case "closed" | "merged":
            return change
        case "reopened":
            return change._replace(action="reopened")
    return None
