"""The wheel, each bundled plugin by itself, and new plugins, installed by pip into a clean environment."""

import re
import shlex
import tomllib
import zipfile

import pytest

from tests.support.environment import ROOT, Environment, wheel_of
from tests.support.home import wait_for

PLUGINS = sorted(path.parent.name for path in ROOT.glob("autoloop_plugins/*/__init__.py"))
KINDS = ("notifier", "source", "agent", "planner")


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("clean"))


@pytest.fixture
def installed(home, environment, monkeypatch):
    """A home whose commands and daemon are the clean environment's."""
    home.command = [environment.scripts / "autoloop"]
    monkeypatch.setattr("tests.support.home.AUTOLOOP", home.command)
    return home


def providers(home):
    listed = home.json("plugins", "list")
    assert not [plugin for plugin in listed if plugin["error"] or not plugin["provides"]]
    return {plugin["name"]: plugin["distribution"] for plugin in listed}


def test_the_wheel_holds_every_plugin_and_the_template_and_nothing_else(environment):
    bundled = {name: f"autoloop_plugins.{name}" for name in PLUGINS}
    assert project(ROOT)["entry-points"]["autoloop.plugins"] == bundled
    with zipfile.ZipFile(environment.wheel) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    sources = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("autoloop_*/**/*.py")}
    template = {
        path.relative_to(ROOT).as_posix().replace("cookiecutter-plugin", "autoloop_template")
        for path in ROOT.glob("cookiecutter-plugin/**/*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert shipped == sources | template | {"autoloop_core/py.typed"}


def test_each_bundled_plugin_builds_alone_and_takes_its_own_place_until_removed(installed, environment):
    folders = {name: ROOT / "autoloop_plugins" / name for name in PLUGINS}
    for name, folder in folders.items():
        assert project(folder)["entry-points"]["autoloop.plugins"] == {name: f"autoloop_{name}"}
        assert set(project(folder).get("dependencies", ())) <= set(project(ROOT)["dependencies"])
    environment.pip("install", *(wheel_of(folder, installed.root / "dist") for folder in folders.values()))
    alone = {name: f"autoloop-{name.replace('_', '-')}" for name in PLUGINS}
    assert providers(installed) == alone
    assert "Plan for j1" in installed.run("loop", "every hour look", "--dry-run").stdout
    environment.pip("uninstall", "--yes", *alone.values())
    assert providers(installed) == dict.fromkeys(PLUGINS, "autoloop-core")


def test_a_new_plugin_of_each_kind_passes_its_tests_and_works_in_a_daemon_that_was_running(
    installed, environment
):
    home, names = installed, [f"My-{kind}" for kind in KINDS]
    made = [
        home.json("plugins", "new", name, "--kind", kind) for name, kind in zip(names, KINDS, strict=True)
    ]
    readmes = [(home.root / name / "README.md").read_text("utf-8") for name in names]
    entries = "".join(re.search("```toml\n(.*?)```", readme, re.DOTALL)[1] for readme in readmes)
    home.configure('agent = "demo"')
    home.start()
    home.configure(f'agent = "my-agent"\n{entries}')
    *install, folder = shlex.split(made[0]["install"])
    assert shlex.join(install) in wait_for(lambda: home.view("status")["config_error"])

    environment.run(*install, folder, *(f"./{name}" for name in names[1:]), cwd=home.root)
    try:
        # No command is run meanwhile, so the daemon alone mends the configuration.
        wait_for((home.user / "my-source-inbox").exists)
        (home.user / "my-source-inbox/note.txt").touch()
        (run,) = home.ended_runs(1)
        assert (run["rule"], run["outcome"]) == ("new-files", "done")
        cards = home.user / "my-notifier-cards.txt"
        wait_for(lambda: cards.exists() and "Read a prompt of" in cards.read_text("utf-8"))
        assert home.json("loop", "at lunch, list the open reviews", "--yes")["schedule"] == "0 12 * * 1-5"
        home.run("job", "reschedule", "j1", "now")
        assert [(run["rule"], run["outcome"]) for run in home.ended_runs(2)][1] == ("j1", "done")
        status = home.view("status")
        assert (status["config_error"], status["plugins"]) == (None, [])

        # Their own tests, on the installed code and with no plugin of pytest's.
        pytest_alone = ("-m", "pytest", "-q", "-W", "error", "--disable-plugin-autoload", "-o", "pythonpath=")
        assert "9 passed" in environment.run(environment.python, "-P", *pytest_alone, *names, cwd=home.root)
    finally:
        environment.pip("uninstall", "--yes", *(project(home.root / name)["name"] for name in names))
    assert "no installed plugin provides" in wait_for(lambda: home.view("status")["config_error"])
