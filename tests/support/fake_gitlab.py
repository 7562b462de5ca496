"""GitLab, as far as autoloop uses it. tests/forges/test_gitlab.py holds it to python-gitlab."""

import re
from zlib import crc32

from .fake_forge import SECRET, FakeForge, stamp

_LEVELS = {"maintainer": 40, "writer": 30, "reporter": 20}
_ACTIONS = {"opened": "open", "closed": "close", "reopened": "reopen", "approved": "approved"}


def user(login):
    return {"id": crc32(login.encode()), "username": login}


def hook_time(moment):
    return stamp(moment).replace("T", " ").replace("Z", " UTC")


def api_time(moment):
    return stamp(moment).replace("Z", ".250Z")


def item_json(item, when=api_time):
    found = {"id": 9000 + item.number, "iid": item.number, "title": item.title, "description": item.body}
    found |= {"state": "opened" if item.open else "closed"}
    found |= {"created_at": when(item.created), "updated_at": when(item.updated)}
    if item.is_pull:
        found |= {"source_branch": item.branch, "target_branch": item.base}
        found |= {"source_project_id": 2 if item.fork else 1, "target_project_id": 1}
        found |= {"sha": item.sha} if when is api_time else {"last_commit": {"id": item.sha}}
    return found | ({"author": user(item.by), "labels": item.labels} if when is api_time else {})


def note_json(entry, text_key="body", when=api_time):
    system = entry.kind == "approved"
    found = {"id": entry.id, text_key: "approved this merge request" if system else entry.text, "type": None}
    found |= {"system": system, "internal": entry.kind == "internal", "created_at": when(entry.at)}
    line = {"type": "DiffNote", "position": {"new_path": "app.txt", "new_line": 1}}
    return (
        found
        | (line if entry.kind == "line" else {})
        | ({"author": user(entry.by)} if when is api_time else {})
    )


def pipeline_json(run, when=None):
    """A row of the list has no `when`, and says less."""
    ref = f"refs/merge-requests/{run.pull.number}/head" if run.pull and when is not hook_time else run.branch
    found = {"id": run.id, "ref": ref, "sha": run.sha, "status": "failed" if run.failed else "success"}
    return found | ({"finished_at": when(run.at)} if when else {"updated_at": api_time(run.at)})


class FakeGitLab(FakeForge):
    use, head_ref = "gitlab", "refs/merge-requests/{}/head"

    def __init__(self, folder):
        self.quick_actions = []
        super().__init__(folder)

    def next_number(self, is_pull):
        return sum(item.is_pull == is_pull for item in self.items) + 1

    def touch(self, item, kind):
        """A note sets the time of update at most once a minute."""
        if kind not in ("comment", "line") or self.now - item.updated > 60:
            item.updated = self.now

    def proof(self, event, body):
        return {"x-gitlab-event": f"{event.replace('_', ' ').title()} Hook", "x-gitlab-token": SECRET}

    def delivery(self, item, entry):
        family = "merge_request" if item and item.is_pull else "issue"
        if entry.kind == "ci":
            kind, given = "pipeline", pipeline_json(entry, hook_time)
            more = {"merge_request": entry.pull and item_json(entry.pull, hook_time)}
        elif entry.kind in ("comment", "line", "internal"):
            kind, given, more = (
                "note",
                note_json(entry, "note", hook_time),
                {family: item_json(item, hook_time)},
            )
        else:
            kind, given = family, item_json(item, hook_time) | {"action": _ACTIONS.get(entry.kind, "update")}
            given |= {"oldrev": entry.before} if entry.kind == "pushed" else {}
            labels = [{"title": name} for name in item.labels]
            changes = (
                {"labels": {"previous": labels[:-1], "current": labels}} if entry.kind == "labeled" else {}
            )
            more = {"labels": labels, "changes": changes}
        payload = {"object_kind": kind, "user": user(entry.by), "project": {"path_with_namespace": self.repo}}
        return kind, payload | {"object_attributes": given} | more

    def routes(self, method, given, headers):
        table = self._posts(given) if method == "POST" else self._gets(given) | self._item_gets(given)
        found = [
            (rf"/api/v4/projects/(?:1|example%2F[\w-]+){pattern}", handle)
            for pattern, handle in table.items()
        ]
        return [*found, ("/api/v4/users", lambda: [user(given["username"])])]

    def _said(self, text):
        self.quick_actions += re.findall(r"^/\w+", text.replace("\r", ""), re.MULTILINE)
        return text

    def _posts(self, given):
        def note(family, number):
            item = self.find(number, family != "issues")
            return note_json(self.comment(item, self._said(given["body"]), "maintainer"))

        def open_request():
            title, body, base = given["title"], self._said(given["description"]), given["target_branch"]
            draft = title.startswith("Draft:")
            return item_json(
                self.open_pull(given["source_branch"], "maintainer", title, body, base, draft=draft)
            )

        return {
            r"/(issues|merge_requests)/(\d+)/notes": note,
            "/merge_requests": open_request,
            r"/repository/commits/(\w+)/comments": lambda sha: (
                self.commit_comments.append((sha, self._said(given["note"]))) or {"note": given["note"]}
            ),
        }

    def _gets(self, query):
        def member(number):
            found = (user(name) | {"access_level": level} for name, level in _LEVELS.items())
            return next((one | {"state": "active"} for one in found if one["id"] == int(number)), None)

        since = query.get("updated_after", "")
        return {
            "": lambda: {"id": 1, "default_branch": "main"},
            r"/members/all/(\d+)": member,
            "/pipelines": lambda: [pipeline_json(run) for run in self.runs if stamp(run.at) >= since],
            r"/pipelines/(\d+)": lambda n: (
                pipeline_json(self.run(n), api_time) | {"user": user(self.run(n).by)}
            ),
            r"/pipelines/(\d+)/jobs": lambda n: [{"id": int(n), "name": "unit", "allow_failure": False}],
            r"/jobs/(\d+)/trace": lambda n: self.run(n).log,
            r"/repository/commits/\w+/comments": list,
        }

    def _item_gets(self, query):
        def listed(family):
            found = [
                i
                for i in self.items
                if i.is_pull == (family != "issues") and (i.open or "state" not in query)
            ]
            found.sort(key=lambda item: -item.updated)
            return [
                item_json(item) for item in found if stamp(item.updated) >= query.get("updated_after", "")
            ]

        def entries(shown, *kinds):
            return lambda family, n: [
                shown(e) for e in self.find(n, family != "issues").history if e.kind in kinds
            ]

        def change(entry):
            found = {"id": entry.id, "user": user(entry.by), "created_at": api_time(entry.at)}
            label = entry.kind == "labeled" and {"action": "add", "label": {"name": entry.name}}
            return found | (label or {"state": entry.kind})

        one = r"/(issues|merge_requests)/(\d+)"
        return {
            "/(issues|merge_requests)": listed,
            one: lambda family, n: (item := self.find(n, family != "issues")) and item_json(item),
            f"{one}/notes": entries(note_json, "comment", "line", "approved", "internal"),
            f"{one}/resource_label_events": entries(change, "labeled"),
            f"{one}/resource_state_events": entries(change, "closed", "reopened"),
            r"/merge_requests/(\d+)/diffs": lambda n: [
                {"old_path": "app.txt", "new_path": "app.txt", "diff": self.diff(self.find(n, True))}
            ],
        }
