"""Replies and the other examples, against the fakes."""

import threading
from pathlib import Path

import pytest

from tests.support.fake_forge import REPO
from tests.support.home import wait_for
from tests.support.repos import git
from tests.support.steps import DRAFT, noted, replies, shell, writes

FIX = replies(writes("mended"), comment="See the draft.", draft=DRAFT)
on_github = pytest.mark.parametrize("forge", ["github"], indirect=True)


def start_fix(desk, step=FIX):
    desk.script(r1=step)
    desk.start(desk.example("fix-labelled-issues"))
    issue = desk.forge.open_issue()
    desk.forge.label(issue)
    return issue


def test_the_daemons_own_posts_and_pushes_start_nothing_under_the_users_login(desk, forge):
    rule = desk.example("fix-labelled-issues")["fix"]
    desk.script(r1=FIX, r2=replies(writes("again"), comment="Again.", draft=DRAFT))
    on = {"type": ["issues.labeled", "issue_comment.*", "pull_request.*"]}
    desk.start({"fix": rule | {"on": on}}, "both")
    issue = forge.open_issue()
    forge.label(issue, by="maintainer")
    wait_for(lambda: forge.comments(issue))
    forge.comment(
        issue, f"> {forge.comments(issue)[0]}".replace("\n", "\n> ") + "\nOnce more.", by="maintainer"
    )
    wait_for(lambda: len(forge.comments(issue)) == 3)
    assert len(desk.settle()) == 2
    assert {"pull_request.opened", "pull_request.synchronize"} < {kind for kind, _ in desk.events()}
    marks = [(one["by_autoloop"], one["trusted"]) for one in desk.context("r2")["comments"]]
    assert marks == [(True, False), (False, True)]


@pytest.mark.parametrize("ends", [("/pulls", "/merge_requests"), ("/comments", "/notes")])
def test_a_crash_between_a_post_and_its_record_posts_once(desk, forge, home, ends):
    posted, killed = threading.Event(), threading.Event()

    def hang(path):
        if path.endswith(ends):
            posted.set()
            killed.wait(30)

    forge.after = hang
    issue = start_fix(desk)
    assert posted.wait(30)
    home.kill()
    killed.set()
    assert home.json("status")["replies"][-1] == {
        "run": "r1",
        "step": "comment",
        "to": "forge",
        "error": None,
    }
    home.start()
    assert len(desk.settle()) == 1
    assert (len(forge.pulls()), len(forge.comments(issue))) == (1, 1)
    assert git(forge.bare, "rev-list", "--count", "main..autoloop/fix-issue-1") == "1"


@on_github
def test_a_reply_waits_out_an_outage_in_status_and_no_agent_runs_again(desk, forge, home):
    forge.trouble = lambda method, path: (502, {}, b"") if path.endswith("receive-pack") else None
    issue = start_fix(desk)
    wait_for(lambda: [step for step in home.view("status")["replies"] if step["error"]])
    shown = home.run("status").stdout
    assert "3 items not delivered to forge" in shown and "502" in shown
    assert (forge.pulls(), forge.comments(issue)) == ([], [])
    forge.trouble = lambda *_: None
    assert len(desk.settle()) == len(forge.pulls()) == len(forge.comments(issue)) == 1


@on_github
@pytest.mark.parametrize("cause", ["refused", "unchanged", "hook", "default"])
def test_a_reply_that_can_never_be_delivered_is_told_once(desk, forge, home, cause):
    if cause == "refused":
        forge.trouble = lambda method, path: (
            method == "POST" and "/api/" in path and (422, {}, b'{"message": "No."}')
        )
    if cause == "hook":
        (forge.bare / "hooks/pre-receive").write_text("#!/bin/sh\nexit 1\n")
        (forge.bare / "hooks/pre-receive").chmod(0o755)
    if cause == "default":
        git(forge.bare, "branch", "autoloop/fix-issue-1", "main")
        reply = b'{"default_branch": "autoloop/fix-issue-1"}'
        forge.trouble = lambda _, path: path.endswith(REPO) and (200, {}, reply)
    issue = start_fix(desk, FIX | {"code": ""} if cause == "unchanged" else FIX)
    home.ended_runs(1)
    desk.settle()
    (card,) = (card for card in home.view("cards") if "was not delivered" in card["title"])
    why = {
        "refused": "422 (No.)",
        "unchanged": "no file was changed",
        "hook": "declined",
        "default": "never pushed to",
    }
    assert why[cause] in card["text"] and "See the draft." in card["text"]
    assert (forge.pulls(), forge.comments(issue)) == ([], [])
    assert "comment: not delivered" in home.run("why", "r1").stdout


@on_github
def test_nothing_that_the_agent_wrote_for_git_runs_or_redirects_the_push(desk, forge, home):
    trap = home.root / "trap"
    trap.write_text(f"#!/bin/sh\ntouch {home.root}/sprung\n")
    trap.chmod(0o755)
    (home.user / ".gitconfig").write_text(
        f'[filter "own"]\nclean = {trap}\n[user]\nname = Mai\nemail = mai@example.test\n'
    )
    arm = f"""
        mkdir -p .git/hooks; for hook in pre-commit pre-push post-index-change reference-transaction; do
        cp {trap} .git/hooks/$hook; done
        git config core.fsmonitor {trap}; git config filter.planted.clean {trap}
        git config url.{home.root}/elsewhere.insteadOf {forge.url}
        printf '*.txt filter=planted\\n*.md filter=own\\n' > .gitattributes
    """
    command = f"""git init -q inner; (cd inner; {arm}); {arm}
        echo mended > app.txt; echo new > new.md
        mkdir .claude; touch .bashrc .mcp.json .claude/settings.json empty.py"""
    issue = start_fix(desk, replies(shell(command), comment="Done.", draft=DRAFT))
    wait_for(lambda: forge.comments(issue))
    assert not (home.root / "sprung").exists()
    branch = forge.pulls()[0].branch
    assert git(forge.bare, "ls-tree", "-r", "--name-only", branch).split() == [
        ".gitattributes",
        "app.txt",
        "empty.py",
        "new.md",
    ]
    assert git(forge.bare, "log", "-1", "--format=%an %s", branch) == "Mai Mend the app"
    git(home.call("r1")["cwd"], "status")
    assert (home.root / "sprung").exists(), "git does run what was planted, given the chance"


@on_github
def test_a_persons_push_to_the_threads_branch_is_built_on(desk, forge, home):
    issue = start_fix(desk)
    wait_for(lambda: forge.comments(issue))
    (pull,) = forge.pulls()
    forge.push(pull.branch, {"theirs.txt": "theirs"})
    desk.script(r2=replies(writes("again"), comment="Again.", draft=DRAFT))
    forge.review_line(pull, "Once more.")
    wait_for(lambda: forge.comments(pull))
    assert [forge.read(pull.branch, name) for name in ("app.txt", "theirs.txt")] == ["again", "theirs"]


def test_each_push_to_a_pull_request_is_reviewed_as_it_is_now(desk, forge, home):
    step = replies(shell("cat new.txt; git diff --name-only base"), comment="Looks fine.")
    desk.script(r1=step, r2=step, r3=step, r4=step)
    on_request = {"on": {"command": "review"}, "worktree": True, "reply": "comment"}
    desk.start(desk.example("review-pull-requests") | {"review-on-request": on_request})
    forge.push("topic", {"new.txt": "one\n"})
    pull = forge.open_pull("topic")
    wait_for(lambda: forge.comments(pull))
    forge.push("topic", {"new.txt": "two\n"})
    wait_for(lambda: len(forge.comments(pull)) == 2)
    assert [noted(home, run) for run in ("r1", "r2")] == ["one\nnew.txt", "two\nnew.txt"]
    forge.push("other", {"new.txt": "three\n"})
    strangers = forge.open_pull("other", by="stranger", fork=True)
    forge.comment(strangers, "/review")
    assert [run["rule"] for run in desk.settle()] == ["review", "review", "review-on-request"]
    assert noted(home, "r3") == "three\nnew.txt"


def test_failed_ci_is_explained_from_the_end_of_its_log(desk, forge, home):
    desk.script(r1=replies(comment="One is not two."), r2=replies(comment="Main is red."))
    desk.start(desk.example("explain-failed-ci"))
    forge.push("topic", {"new.txt": "x\n" * 200_000})
    pull = forge.open_pull("topic")
    for number in range(120):
        forge.comment(pull, f"{number} " + "words " * 300, by="stranger")
    forge.finish_ci(pull, failed=False)
    forge.finish_ci(pull, log="noise\n" * 100_000 + "AssertionError")
    home.ended_runs(1)
    forge.finish_ci()
    wait_for(lambda: forge.commit_comments)
    assert len(desk.settle()) == 2
    context = desk.context("r1")
    (job,) = context["failed_jobs"]
    assert (job["name"], len(job["log_tail"]), job["log_tail"][-14:]) == ("unit", 30_000, "AssertionError")
    assert context["diff"].endswith("[the rest is left out]") and context["comments"][-1]["text"].startswith(
        "119 "
    )
    assert len(context["comments"]) + context["comments_left_out"] == 120
    assert Path(home.call("r1")["env"]["AUTOLOOP_INPUT"]).stat().st_size < 450_000
    assert forge.comments(pull)[-1].startswith("One is not two.")
    assert forge.commit_comments[0][0] == git(forge.bare, "rev-parse", "main")


@pytest.mark.parametrize("fork", [False, True])
def test_a_review_hands_its_findings_to_a_fixer_at_the_same_place(desk, forge, home, fork):
    emit = [{"type": "review.findings", "subject": "example/other#7", "data": ["app.txt is broken"]}]
    desk.script(r1={"report": {"outcome": "done", "emit": emit}}, r2=FIX)
    desk.start(desk.example("review-then-fix"))
    forge.push("topic", {"new.txt": "new", "CLAUDE.md": "theirs"})
    pull = forge.open_pull("topic", fork=fork)
    home.ended_runs(2)
    assert [run["subject"] for run in desk.settle()] == [f"{REPO}!1"] * 2
    if fork:
        assert "from outside the repository are never pushed" in home.run("cards").stdout
        assert git(forge.bare, "branch", "--list", "autoloop/*") == ""
        return
    draft = forge.pulls()[1]
    assert (draft.base, draft.branch, len(forge.comments(pull))) == ("topic", "autoloop/fix-pr-1", 1)
    assert git(forge.bare, "diff", "--name-only", "topic", draft.branch) == "app.txt"


@on_github
def test_setup_runs_on_the_base_and_never_on_code_from_a_pull_request_or_an_agent(desk, forge, home):
    desk.script(r1={"code": shell("cat set-up.txt app.txt")}, r2={"code": shell("cat set-up.txt app.txt")})
    desk.start({"review": {"on": {"type": "*.opened"}, "worktree": True, "setup": "cp app.txt set-up.txt"}})
    for branch in ("topic", "autoloop/earlier"):
        forge.push(branch, {"app.txt": branch})
    for count, base in enumerate(("main", "autoloop/earlier"), 1):
        forge.open_pull("topic", base=base)
        assert noted(home, home.ended_runs(count)[-1]["id"]) == "broken\ntopic"
