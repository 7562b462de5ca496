"""GitLab's objects. Its webhooks and its API name most fields alike."""

import re

from autoloop_core.api.forge import Actor, Doc, Happening, Item, Subject

RESULTS = {"success": "success", "failed": "failure", "canceled": "cancelled", "skipped": "skipped"}
# The users behind access tokens and service accounts, and GitLab's own. Payloads have no flag for them.
_BOT = re.compile(
    r"(project|group)_\d+_bot\w*|service_account_\w+|(support|alert|automation|migration|gitlab-\w+)-bot",
    re.IGNORECASE,
).fullmatch
_MERGE_REQUEST_REF = re.compile(r"refs/merge-requests/([0-9]{1,15})/\w+").fullmatch


def actor(user: Doc) -> Actor:
    login = user["username"].text
    return Actor(login, user["bot"].value is True or bool(_BOT(login)))


def labels(given: Doc) -> tuple[str, ...]:
    return tuple(label.text or label["title"].text for label in given)


def item(repo: str, given: Doc, is_merge_request: bool) -> Item:
    return Item(
        Subject(repo, "pull_request" if is_merge_request else "issue", given["iid"].number),
        given["title"].text,
        given["description"].text,
        actor(given["author"]),
        labels(given["labels"]),
        given["state"].text not in ("closed", "merged"),
        given["created_at"].time,
        given["updated_at"].time,
        given["source_branch"].text,
        given["target_branch"].text,
        given["sha"].text or given["last_commit"]["id"].text,
        given["source_project_id"].number != given["target_project_id"].number,
    )


def note(on: Item, given: Doc, author: Doc) -> Happening:
    at, text, place = given["created_at"].time, (given["body"] or given["note"]).text, given["position"]
    found = Happening("comment", on, actor(author), at, given["id"].number, text)
    if given["type"].text != "DiffNote":
        return found
    details = {"path": place["new_path"].text, "line": place["new_line"].number or place["old_line"].number}
    return found._replace(action="review_comment", details=details)


def approval(on: Item, by: Actor, at: float) -> Happening:
    """It has no id in a webhook, so one person's approval of one commit counts once."""
    return Happening("review", on, by, at, f"{by.login} {on.commit}", details={"result": "approved"})


def ci(repo: str, pipeline: Doc, user: Doc, merge_request: Doc) -> Happening:
    """A retried pipeline keeps its id, and ends at another time."""
    ref, commit, ended = pipeline["ref"].text, pipeline["sha"].text, pipeline["finished_at"].time
    number = merge_request["iid"].number
    subject = Subject(repo, "pull_request", number) if number else Subject(repo, "commit", commit)
    details = {"run": pipeline["id"].number, "name": pipeline["name"].text}
    details |= {"result": RESULTS[pipeline["status"].text], "commit": commit}
    details["branch"] = merge_request["source_branch"].text or ref
    key = f"{pipeline['id'].number}.{int(ended)}"
    return Happening(
        "ci", Item(subject), actor(user), ended or pipeline["updated_at"].time, key, details=details
    )


def merge_request_of(pipeline: Doc) -> int:
    return int(found[1]) if (found := _MERGE_REQUEST_REF(pipeline["ref"].text)) else 0
