"""The template, by the command and by cookiecutter. tests/project/test_packaging.py uses what it makes."""

import subprocess
import sys
import tomllib

import pytest

from autoloop_core.cli.scaffold import scaffold, template
from autoloop_core.model.errors import BadInput


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def cookiecutter(home, name, kind):
    argv = [sys.executable, "-m", "cookiecutter", template(), "-o", home.root / "theirs"]
    typed = f"{name}\n{['source', 'agent', 'notifier', 'planner'].index(kind) + 1}\n"
    return subprocess.run(argv, input=typed, env=home.env, capture_output=True, encoding="utf-8", check=False)


def test_cookiecutter_and_the_command_make_the_same_files(home):
    assert "pip install ./Team-chat`" in home.run("plugins", "new", "Team-chat", "--kind", "Notifier").stdout
    assert [path.name for path in home.user.iterdir()] == ["autoloop"]
    assert cookiecutter(home, "Team-chat", "notifier").returncode == 0
    assert files(home.root / "Team-chat") == files(home.root / "theirs/Team-chat") != {}


@pytest.mark.parametrize(
    ("name", "kind", "reason"), [("it's", "source", "cannot name"), ("CLI", "agent", "built-in")]
)
def test_cookiecutter_refuses_a_bad_name_too(home, name, kind, reason):
    done = cookiecutter(home, name, kind)
    assert done.returncode and reason in done.stderr
    assert not list(home.root.glob("theirs/*"))


@pytest.mark.parametrize(
    ("name", "use"),
    [("class", "class"), ("2fa", "2fa"), ("A_b-C", "a_b-c"), (" ｆｅｅｄ ", "feed"), ("trio", "trio")],
)
def test_an_odd_name_gives_working_code(tmp_path, name, use):
    folder = scaffold(name, "planner", tmp_path)
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    module = {}
    exec((folder / f"{project['entry-points']['autoloop.plugins'][f'planner_{use}']}.py").read_text(), module)
    assert [descriptor.name for descriptor in module["autoloop_planners"]()] == [use]


@pytest.mark.parametrize(
    "name",
    ["", ".", "../up", "a/b", "a b", "a.b", "-a", "a-", "a--b", "通知", "ı", "{{7}}", "Nul", "a" * 41, "cli"],
)
def test_a_name_that_cannot_work_is_refused_and_nothing_is_made(tmp_path, name):
    (tmp_path / "here").mkdir()
    with pytest.raises(BadInput, match=r"cannot name a plugin|built-in"):
        scaffold(name, "agent", tmp_path / "here")
    assert [path.name for path in tmp_path.rglob("*")] == ["here"]


def test_nothing_is_overwritten(home):
    assert "takes the place of the bundled" in home.run("plugins", "new", "http", "--kind", "source").stdout
    before = files(home.root / "http")
    assert "exists, and is left as it is" in home.refused("plugins", "new", "http", "--kind", "agent")
    assert files(home.root / "http") == before
    assert "--kind" in home.refused("plugins", "new", "other")
