"""GitHub, for what Gitea does otherwise or not at all: ETags, Actions, and GitHub's own payloads."""

import hmac

from .fake_forge import SECRET, WRITERS, FakeForge, stamp

_EVENTS = {"comment": "commented", "labeled": "labeled", "closed": "closed", "reopened": "reopened"}


def signature(body, secret=SECRET):
    return "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()


def user(login):
    return {"login": login, "id": 1, "type": "Bot" if login.endswith("[bot]") else "User"}


def issue_json(item):
    found = {"number": item.number, "title": item.title, "body": item.body, "user": user(item.by)}
    found |= {"labels": [{"name": name} for name in item.labels], "state": "open" if item.open else "closed"}
    found |= {"created_at": stamp(item.created), "updated_at": stamp(item.updated)}
    return found | ({"pull_request": {"url": "elsewhere"}} if item.is_pull else {})


def pull_json(pull):
    head = {"ref": pull.branch, "sha": pull.sha, "repo": {"id": 2 if pull.fork else 1}}
    found = issue_json(pull) | {"head": head, "base": {"ref": pull.base, "repo": {"id": 1}}}
    return {key: value for key, value in found.items() if key != "pull_request"}


def comment_json(entry):
    found = {"id": entry.id, "user": user(entry.by), "body": entry.text, "created_at": stamp(entry.at)}
    line = {"path": "app.txt", "line": 1, "diff_hunk": "@@ -1 +1 @@", "pull_request_review_id": entry.id}
    return found | (line if entry.kind == "line" else {})


def review_json(entry):
    state = "APPROVED" if entry.kind == "approved" else "COMMENTED"
    return {
        "id": entry.id,
        "user": user(entry.by),
        "body": "",
        "state": state,
        "submitted_at": stamp(entry.at),
    }


def timeline_json(entry):
    found = {"event": _EVENTS[entry.kind], "actor": user(entry.by), "created_at": stamp(entry.at)}
    if entry.kind == "labeled":
        found["label"] = {"name": entry.name}
    return found | (comment_json(entry) if entry.kind == "comment" else {})


def run_json(run):
    pulls = [{"number": 999, "base": {"repo": {"id": 7}}}]
    pulls += [{"number": run.pull.number, "base": {"repo": {"id": 1}}}] if run.pull else []
    found = {"id": run.id, "name": "tests", "run_attempt": 1, "status": "completed", "repository": {"id": 1}}
    found |= {"conclusion": "failure" if run.failed else "success", "pull_requests": pulls}
    found |= {"head_sha": run.sha, "head_branch": run.branch, "triggering_actor": user(run.by)}
    return found | {"created_at": stamp(run.at - 60), "updated_at": stamp(run.at)}


class FakeGitHub(FakeForge):
    use, head_ref = "github", "refs/pull/{}/head"

    def next_number(self, is_pull):
        return len(self.items) + 1

    def proof(self, event, body):
        return {"x-github-event": event, "x-hub-signature-256": signature(body)}

    def delivery(self, item, entry):
        payload = {"repository": {"full_name": self.repo}, "sender": user(entry.by)}
        if entry.kind == "ci":
            return "workflow_run", payload | {"action": "completed", "workflow_run": run_json(entry)}
        if entry.kind == "comment":
            payload |= {"action": "created", "issue": issue_json(item), "comment": comment_json(entry)}
            return "issue_comment", payload
        payload |= {"pull_request": pull_json(item)} if item.is_pull else {"issue": issue_json(item)}
        if entry.kind == "line":
            return "pull_request_review_comment", payload | {
                "action": "created",
                "comment": comment_json(entry),
            }
        if entry.kind == "approved":
            return "pull_request_review", payload | {"action": "submitted", "review": review_json(entry)}
        payload["action"] = "synchronize" if entry.kind == "pushed" else entry.kind
        label = {"label": {"name": entry.name}} if entry.kind == "labeled" else {}
        return "pull_request" if item.is_pull else "issues", payload | label

    def routes(self, method, given, headers):
        """Every repository of the owner is this one, so that many can be polled."""
        base = r"/api/v3/repos/example/[\w-]+"
        table = self._posts(given) if method == "POST" else self._gets(given, headers)
        return [(base + pattern, handle) for pattern, handle in table.items()]

    def _posts(self, given):
        def open_pull():
            fields = {key: given[key] for key in ("title", "body", "base", "draft")}
            return pull_json(self.open_pull(given["head"], "maintainer", **fields))

        return {
            r"/issues/(\d+)/comments": lambda n: comment_json(
                self.comment(self.find(n), given["body"], "maintainer")
            ),
            r"/commits/(\w+)/comments": lambda sha: self.commit_comments.append((sha, given["body"])) or {},
            "/pulls": open_pull,
        }

    def _gets(self, query, headers):
        def entries(shown, *kinds):
            return lambda n: [shown(entry) for entry in self.find(n).history if entry.kind in kinds]

        def jobs(number):
            conclusions = {"lint": "success", "unit": "failure"}
            return "jobs", [
                {"id": int(number), "name": name, "conclusion": c} for name, c in conclusions.items()
            ]

        newest = sorted(self.items, key=lambda item: -item.updated)
        listed = [item for item in newest if query.get("state") == "all" or item.open]
        as_diff = "diff" in headers.get("accept", "")
        return {
            "": lambda: {"default_branch": "main"},
            "/issues": lambda: [issue_json(i) for i in listed if stamp(i.updated) >= query.get("since", "")],
            "/pulls": lambda: [pull_json(item) for item in listed if item.is_pull],
            r"/issues/(\d+)": lambda n: self.find(n) and issue_json(self.find(n)),
            r"/pulls/(\d+)": lambda n: (self.diff if as_diff else pull_json)(self.find(n)),
            r"/issues/(\d+)/timeline": entries(timeline_json, *_EVENTS),
            r"/pulls/(\d+)/reviews": entries(review_json, "line", "approved"),
            r"/pulls/(\d+)/comments": entries(comment_json, "line"),
            r"/commits/\w+/comments": list,
            r"/collaborators/(.+)/permission": lambda who: {
                "permission": "write" if who in WRITERS else "read"
            },
            "/actions/runs": lambda: ("workflow_runs", list(map(run_json, self.runs))),
            r"/actions/runs/(\d+)/jobs": jobs,
            r"/actions/jobs/(\d+)/logs": lambda n: self.run(n).log,
        }
