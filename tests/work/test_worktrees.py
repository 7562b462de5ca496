"""Worktrees of a local repository, with real git."""

import os
import time
from pathlib import Path

import pytest

from autoloop_core.api import BadInput, Checkout
from autoloop_core.model.config import Tree
from autoloop_core.system.files import remove_tree
from autoloop_core.work.worktree import stores
from autoloop_core.work.worktree.opening import open_worktree
from tests.support.home import wait_for
from tests.support.repos import commit, git
from tests.support.steps import noted, shell, writes
from tests.support.world import DAY, rule


@pytest.fixture
def repo(tmp_path):
    commit(tmp_path / "repo", {"app.txt": "one", "lib/a.txt": "a", ".gitignore": "cache/"})
    return tmp_path / "repo"


@pytest.fixture
def opened(repo, tmp_path):
    async def open_(setup=(), name="work-1"):
        made = rule(folder=str(tmp_path / "trees" / name), worktree=Tree(str(repo), setup))
        return await open_worktree(made, None, ("AGENTS.md",), {}, str)

    return open_


@pytest.mark.posix
def test_runs_of_one_rule_write_side_by_side_and_never_in_the_checkout(home, repo):
    (repo / "app.txt").write_text("the person's own, not committed")
    home.configure_stub(f"workdir = '{repo}'")
    home.start()
    meet = "while len(list(calls.glob('r*.json'))) < 2: time.sleep(0.05)\n"
    for subject in "ab":
        home.emit(
            "job", "--subject", subject, code=f"{writes(subject)}\n{meet}{shell('git diff -U0 | tail -4')}"
        )
    runs = home.ended_runs(2)
    for run in runs:
        assert noted(home, run["id"]).splitlines()[::2] == ["-one", f"+{run['subject']}"]
    assert sorted(tree["folder"] for tree in home.json("worktrees")) == sorted(
        home.call(r["id"])["cwd"] for r in runs
    )
    assert (repo / "app.txt").read_text() == "the person's own, not committed"
    assert (git(repo, "branch", "--format=%(refname)"), git(repo, "worktree", "list").count("\n")) == (
        "refs/heads/main",
        0,
    )


def test_the_daemon_removes_an_old_worktree_unless_it_holds_work_or_a_question(home, repo):
    home.configure_stub(f"workdir = '{repo}'")
    home.start()
    home.emit("job", "--subject", "clean")
    home.emit("job", "--subject", "changed", code=writes("work"))
    home.emit("job", "--subject", "asking", report={"outcome": "ask", "ask": {"title": "Go on?"}})
    home.emit("job", "--subject", "last")
    home.ended_runs(4)
    home.stop()
    home.move_clock(2 * DAY)
    home.start()
    wait_for(lambda: not Path(home.call("r4")["cwd"]).exists())
    assert [(tree["subject"], tree["in_use"]) for tree in home.json("worktrees")] == [
        ("changed", False),
        ("asking", True),
    ]


def test_the_daemon_leaves_nothing_of_a_failed_setup_or_an_unused_repository(home, repo):
    home.configure_stub(f"workdir = '{repo}'\nsetup = ['git', 'no-such-command']")
    home.start()
    home.emit()
    assert "`setup` exited" in home.ended_runs(1)[0]["summary"]
    home.stop()
    home.move_clock(15 * DAY)
    home.start()
    wait_for(lambda: [path.name for path in (home.path / "trees").glob("*")] == [".own"])
    wait_for(lambda: not any((home.path / "trees/.own").iterdir()))


@pytest.mark.posix
async def test_setup_runs_once_and_what_it_leaves_is_no_work(opened, repo):
    setup = ("sh", "-c", "cat app.txt >> made.txt")
    await opened(setup)
    commit(repo, {"app.txt": "two"})
    tree = await opened(setup)
    assert [(tree.folder / name).read_text() for name in ("app.txt", "made.txt")] == ["two", "one"]
    assert not await tree.holds_work()
    (tree.folder / "new.txt").write_text("new")
    assert git(tree.git.store, "show", "--format=", "--name-only", await tree.commit("Add", "")) == "new.txt"


async def test_a_branch_with_no_commit_yet_is_named(opened, repo):
    git(repo, "checkout", "--orphan", "unborn")
    with pytest.raises(BadInput, match="no commit to start from; make one, or set worktree = false"):
        await opened()


@pytest.mark.posix
async def test_a_failed_setup_is_named_and_runs_again(opened):
    with pytest.raises(BadInput, match="`setup` exited with 3: no luck"):
        await opened(("sh", "-c", "touch half; echo no luck >&2; exit 3"))
    tree = await opened(("touch", "whole"))
    assert [(tree.folder / name).exists() for name in ("half", "whole")] == [False, True]


@pytest.mark.parametrize(("changed", "behind"), [("lib/a.txt", False), ("app.txt", True)])
async def test_uncommitted_work_comes_along_to_a_newer_base_or_holds_it_back(opened, repo, changed, behind):
    ((await opened()).folder / changed).write_text("work")
    commit(repo, {"app.txt": "two"})
    tree = await opened()
    assert ((tree.folder / changed).read_text(), tree.state.behind) == ("work", behind)
    assert (tree.state.tip == git(repo, "rev-parse", "HEAD")) is not behind
    assert git(tree.folder, "status", "--porcelain") == f"M {changed}"


@pytest.mark.parametrize("work", ["none", "edited", "deleted", "new", "nested", "unpushed", "in use"])
async def test_clean_up_keeps_every_kind_of_work(opened, work):
    tree = await opened()
    folder = tree.folder
    (folder / "cache").mkdir()
    (folder / "cache/ignored").write_text("ignored")
    (folder / ".bashrc").touch()
    if work in ("edited", "unpushed", "new"):
        (folder / ("new.txt" if work == "new" else "app.txt")).write_text("owe")
    if work == "unpushed":
        await tree.commit("Change", "")
    if work == "deleted":
        (folder / "app.txt").unlink()
    if work == "nested":
        commit(folder / "inner", {"a": "a"})
    await tree.remove(lambda: work != "in use")
    assert folder.exists() is (work != "none")


async def test_the_agents_own_stash_outlives_its_worktree(opened):
    tree = await opened()
    (tree.folder / "app.txt").write_text("stashed")
    git(tree.folder, "stash")
    await tree.remove(lambda: True)
    (kept,) = tree.folder.parent.glob(".kept/work-1.*")
    assert (tree.folder.exists(), git(kept, f"--git-dir={kept}", "show", "stash:app.txt")) == (
        False,
        "stashed",
    )


@pytest.mark.posix
async def test_links_that_the_agent_made_are_committed_as_links_and_never_followed(opened, tmp_path):
    tree, outside = await opened(), tmp_path / "outside"
    outside.mkdir()
    (outside / "a.txt").write_text("private")
    for name in ("lib", ".git"):
        (tree.folder / name).rename(tmp_path / f"was{name}")
        (tree.folder / name).symlink_to(outside)
    tip = await tree.commit("Link", "")
    await tree.show()
    assert git(tree.git.store, "show", "--format=", "--name-status", tip).split() == [
        "A",
        "lib",
        "D",
        "lib/a.txt",
    ]
    assert [path.name for path in outside.iterdir()] == ["a.txt"]
    assert git(tree.folder, "rev-parse", "HEAD") == tip


async def test_a_shallow_checkout_serves_as_the_base(opened, repo, tmp_path):
    commit(repo, {"app.txt": "two"})
    repo.rename(tmp_path / "deep")
    git(tmp_path, "clone", "-q", "--depth=1", f"file://{tmp_path}/deep", repo)
    assert git((await opened()).folder, "rev-list", "--count", "HEAD") == "1"


@pytest.mark.parametrize(("old", "new"), [(b"{", b"\xff"), (b'"store":', b'"store":1,"base":'), (b"}", b"")])
async def test_a_damaged_record_is_named_and_its_worktree_kept(opened, old, new):
    tree = await opened()
    record = tree.folder.parent / ".own/work-1.json"
    record.write_bytes(record.read_bytes().replace(old, new))
    with pytest.raises(BadInput, match=r"work-1\.json is damaged; save what you need"):
        await opened()
    assert (tree.folder / "app.txt").exists()


@pytest.mark.parametrize("more", [None, "side branch", "stash", "popped stash", "packed"])
async def test_an_agents_commits_are_set_aside_unless_their_files_were_pushed(opened, repo, more):
    tree = await opened()
    folder = tree.folder
    if more == "side branch":
        git(folder, "checkout", "-qb", "side")
        commit(folder, {"app.txt": "aside"})
        git(folder, "checkout", "-q", "-")
    commit(folder, {"app.txt": "first"})
    commit(folder, {"app.txt": "second"})
    if more in ("stash", "popped stash"):
        (folder / "untracked").write_text("stashed")
        git(folder, "stash", "-u")
    if more == "popped stash":
        git(folder, "stash", "pop")
        (folder / "untracked").unlink()
    if more == "packed":
        git(folder, "repack", "-dl")
    await tree.commit("Change", "")
    assert await tree.has_own_commits()
    await tree.push(Checkout(str(repo), "1"))
    await tree.remove(lambda: True)
    assert not folder.exists()
    assert any(folder.parent.glob(".kept/*")) is (more not in (None, "popped stash"))


async def tidied_after_a_month(tree):
    """The objects that are left. Git goes by the real clock, so the files are aged instead."""
    store, then = tree.git.store, time.time() - 30 * DAY
    for path in store.parent.rglob("*"):
        os.utime(path, (then, then))
    await stores.tidy(store, time.time())
    return git(store, "cat-file", "--batch-all-objects", "--batch-check") if store.exists() else ""


async def test_the_store_drops_what_is_done_with_and_keeps_all_that_a_worktree_needs(opened, repo):
    done, busy = await opened(), await opened(name="work-2")
    for tree in (done, busy):
        (tree.folder / "app.txt").write_text(tree.folder.name)
    delivered, unpushed = await done.commit("Done", ""), await busy.commit("Busy", "")
    await done.push(Checkout(str(repo), "1"))
    await done.remove(lambda: True)
    (busy.folder / "lib/a.txt").write_text("uncommitted")
    assert delivered not in await tidied_after_a_month(busy)
    assert "fetched/1" not in git(busy.git.store, "for-each-ref")
    git(busy.folder, "fsck")
    await busy.commit("More", "")
    pushed = await busy.push(Checkout(str(repo), "1"))
    assert git(repo, "rev-parse", f"{pushed}^") == unpushed
    assert git(repo, "show", f"{pushed}:lib/a.txt") == "uncommitted"
    assert (await opened(name="work-3")).state.ready


async def test_a_stash_keeps_the_objects_that_it_borrows_until_the_person_deletes_it(opened):
    tree, other = await opened(), await opened(name="work-2")
    (tree.folder / "app.txt").write_text("stashed")
    # This puts the file's content in the store, so the stash gets no copy of its own.
    assert await tree.is_changed()
    git(tree.folder, "stash")
    await tidied_after_a_month(tree)
    for one in (tree, other):
        await one.remove(lambda: True)
        await tidied_after_a_month(tree)
    (kept,) = tree.folder.parent.glob(".kept/*")
    assert git(kept, f"--git-dir={kept}", "show", "stash:app.txt") == "stashed"
    remove_tree(kept)
    remove_tree((await opened()).folder)
    await tidied_after_a_month(tree)
    assert not any(tree.git.store.parent.iterdir())
