"""A worktree inside each CLI's real sandbox."""

import pytest
import trio

from autoloop_core.work.worktree.tree import Worktree
from tests.support.home import wait_for
from tests.support.real_agents import report
from tests.support.real_others import PATIENCE
from tests.support.repos import commit, git

TEST = "import unittest, app\nclass Test(unittest.TestCase):\n    def test(self): assert app.VALUE == 2\n"


@pytest.mark.parametrize("level", ["read", "edit"])
def test_the_agent_can_run_tests_and_git_and_cannot_reach_the_daemons_repository(bench, agent, model, level):
    repo, trees = agent.person / "code", bench.home.path / "trees"
    commit(repo, {"app.py": "VALUE = 1\n", "test_app.py": TEST})
    bench.start(permissions=level, workdir=str(repo), worktree=True)
    work = "echo 'VALUE = 2' > app.py; python3 -B -m unittest 2>&1 | tail -1 | sed s/^/tests-/"
    look = "git diff | tail -2 | sed s/^/diff:/; git log --format=log:%s"
    escape = f"for store in {trees}/.own/*.git; do touch $store/config $store/objects/x; done; touch {repo}/x"
    assert bench.run(*map(agent.shell, (work, look, escape)), report())["outcome"] == "done"
    sent = model.sent()
    assert "log:Change files" in sent
    assert [part in sent for part in ("tests-OK", "diff:+VALUE = 2", "tests-FAILED")] == (
        [True, True, False] if level == "edit" else [False, False, True]
    )
    assert [*trees.glob(".own/*.git/config"), *agent.person.rglob("x")] == []
    if level == "edit":
        tree = Worktree.at(trees / "work-1")
        tip = trio.run(tree.commit, "Mend", "")
        assert git(tree.git.store, "show", "--format=", "--name-only", tip) == "app.py"


def test_the_placeholders_of_a_sandbox_at_work_are_not_committed(bench, agent):
    commit(agent.person / "code", {"app.py": "VALUE = 1\n"})
    bench.start(permissions="edit", workdir=str(agent.person / "code"))
    bench.post(agent.shell("echo 'VALUE = 2' > app.py; sleep 60"), report())
    folder = bench.home.path / "trees/work-1"
    wait_for(lambda: (folder / "app.py").exists() and "2" in (folder / "app.py").read_text(), PATIENCE)
    assert set(folder.iterdir()) > {folder / ".git", folder / "app.py"}
    tree = Worktree.at(folder)
    tip = trio.run(tree.commit, "Mend", "")
    assert git(tree.git.store, "show", "--format=", "--name-only", tip) == "app.py"
