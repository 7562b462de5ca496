"""The keys of a rule that depend on its sources and its folder. No daemon runs, so nothing is contacted."""

import pytest

from autoloop_core.host.config.compiler import compile_file
from autoloop_core.host.plugins import Plugins
from autoloop_core.model.config import Tree
from autoloop_core.model.errors import BadInput
from autoloop_core.system.home import Home
from tests.support.repos import commit

SOURCE = 'repos = "a/b"\ntoken = "env:T"'


@pytest.fixture
def compiled(tmp_path):
    commit(tmp_path / "repo", {"a": "a"})
    (tmp_path / "hollow/.git").mkdir(parents=True)

    def compile_(rule, on='{ type = "*" }', source=SOURCE):
        text = f'agent = "demo"\n[sources.github]\n{source}\n[rules.r]\non = {on}\nprompt = "p"\n{rule}'
        return compile_file(Home.at(tmp_path / "home"), text.encode(), Plugins()).config.rules[0]

    return compile_


@pytest.mark.parametrize(
    ("keys", "has"),
    [
        ('workdir = "../repo"\npermissions = "edit"', True),
        ('workdir = "../repo"\npermissions = "full"\nworktree = false', False),
        ('workdir = "../repo"', False),
        ('workdir = "../repo"\nworktree = true', True),
        ('workdir = "../hollow"\npermissions = "edit"', False),
    ],
)
def test_a_worktree_is_the_default_for_a_rule_that_writes_in_a_repository(compiled, tmp_path, keys, has):
    assert compiled(keys).worktree == (Tree(str(tmp_path / "repo")) if has else None)


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"on": '{ lable = "x" }'}, "rules.r.on: unknown key `lable`; did you mean `label`?"),
        (
            {"on": '{ source = "cli", label = "x" }'},
            "unknown key `label`; the choices are source, type, subject",
        ),
        ({"on": "{ label = 1 }"}, "rules.r.on.label: must be a valid list"),
        ({"rule": 'reply = "merge"'}, "must be 'comment' or 'draft'"),
        ({"rule": 'reply = "draft"'}, "a draft is made from changed files"),
        ({"rule": 'reply = "comment"', "source": 'secret = "env:S"'}, "give the source a token"),
        ({"rule": "worktree = true", "on": '{ source = "cli" }'}, "brings a repository; set `workdir`"),
        ({"rule": 'worktree = true\nworkdir = "../hollow"'}, "is not the top of a git repository"),
        ({"rule": 'setup = "make"'}, "set worktree = true"),
        ({"source": 'repos = "a/b"'}, "it would get no events"),
        ({"source": 'repos = "a/../b"\ntoken = "env:T"'}, "owner/name"),
        ({"source": f'{SOURCE}\nurl = "https://me:hunter2@git.test"'}, "with no login"),
    ],
)
def test_a_mistake_is_named_with_its_fix(compiled, given, error):
    with pytest.raises(BadInput) as raised:
        compiled(**{"rule": ""} | given)
    assert error in str(raised.value) and "hunter2" not in str(raised.value)
