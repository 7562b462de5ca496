"""GitHub's objects, which are the same in webhooks and in its API. Gitea's differ in a few names."""

from autoloop_core.api.forge import Actor, Doc, Happening, Item, Subject

_RESULTS = {"timed_out": "failure", "startup_failure": "failure"}
_VERDICTS = {"request_changes": "changes_requested", "comment": "commented"}


def actor(user: Doc) -> Actor:
    """Gitea gives its own system users, such as that of its Actions, an id below zero."""
    login, number = user["login"].text, user["id"].value
    return Actor(
        login, user["type"].text == "Bot" or login.endswith("[bot]") or (type(number) is int and number < 0)
    )


def item(repo: str, given: Doc) -> Item:
    head, base = given["head"], given["base"]
    is_pull = bool(head or base) or given["pull_request"].value is not None
    return Item(
        Subject(repo, "pull_request" if is_pull else "issue", given["number"].number),
        given["title"].text,
        given["body"].text,
        actor(given["user"]),
        tuple(label["name"].text for label in given["labels"]),
        given["state"].text != "closed",
        given["created_at"].time,
        given["updated_at"].time,
        head["ref"].text,
        base["ref"].text,
        head["sha"].text,
        head["repo"]["id"].number != base["repo"]["id"].number,
    )


def comment(on: Item, given: Doc) -> Happening:
    at, key = given["created_at"].time, given["id"].number
    return Happening("comment", on, actor(given["user"]), at, key, given["body"].text)


def review(on: Item, given: Doc) -> Happening:
    state, at = given["state"].text.lower(), given["submitted_at"].time
    details = {"result": _VERDICTS.get(state, state)}
    return Happening("review", on, actor(given["user"]), at, given["id"].number, given["body"].text, details)


def review_comment(on: Item, given: Doc) -> Happening:
    line = given["line"].number or given["original_line"].number
    details = {"path": given["path"].text, "line": line, "hunk": given["diff_hunk"].text[-1000:]}
    return comment(on, given)._replace(action="review_comment", details=details)


def ci(repo: str, run: Doc) -> Happening:
    """A run lists every pull request from its commit, also those that are made to other repositories."""
    commit, result = run["head_sha"].text, run["conclusion"].text
    own = (
        pull
        for pull in run["pull_requests"]
        if pull["base"]["repo"]["id"].value == run["repository"]["id"].value
    )
    number = next((pull["number"].number for pull in own), 0)
    subject = Subject(repo, "pull_request", number) if number else Subject(repo, "commit", commit)
    details = {"run": run["id"].number, "name": run["name"].text, "result": _RESULTS.get(result, result)}
    details |= {"branch": run["head_branch"].text, "commit": commit}
    key = f"{run['id'].number}.{run['run_attempt'].number}"
    by = actor(run["triggering_actor"] or run["actor"])
    return Happening("ci", Item(subject), by, run["updated_at"].time, key, details=details)
