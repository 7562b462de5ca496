import json
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from autoloop_core.store.log import Log
from autoloop_plugins.agent_cli.codex import toml
from tests.support.fake_forge import SECRET
from tests.support.fake_github import FakeGitHub
from tests.support.fake_gitlab import FakeGitLab
from tests.support.gitea import Gitea, GiteaProject
from tests.support.home import STUB, wait_for

EXAMPLES = Path(__file__).parents[2] / "examples"
FAKES = {"github": FakeGitHub, "gitlab": FakeGitLab}


class Desk:
    """A maintainer's daemon, with the source `forge` and the scripted stub as its agent."""

    def __init__(self, home, forge):
        self.home, self.forge = home, forge

    def example(self, name):
        given = tomllib.loads((EXAMPLES / f"{name}.toml").read_text())
        assert given["sources"] == {
            "forge": {"use": "github", "repos": ["example/widget"], "token": "env:FORGE_TOKEN"}
        }
        return given["rules"]

    def configure(self, rules, by="polling", **source):
        """`by` is polling, webhook, both, or secret for a source that has no token."""
        source = self.forge.settings | {"every": "0.2s"} | source
        source |= {} if by == "secret" else {"token": "env:FORGE_TOKEN"}
        source |= {"repos": [self.forge.repo]} if by in ("polling", "both") else {}
        source |= {} if by == "polling" else {"secret": "env:HOOK_SECRET"}
        argv = [sys.executable, "-I", "-S", str(STUB), str(self.home.calls_folder)]
        tables = {
            "agent": "stub",
            "http": {"port": 0},
            "agents": {"stub": {"use": "command", "argv": argv, "read": [], "edit": []}},
            "sources": {"forge": source},
            "rules": {name: {"prompt": "Do the work."} | rule for name, rule in rules.items()},
        }
        self.home.configure("\n".join(f"{key} = {toml(value)}" for key, value in tables.items()))
        self.home.env |= {"FORGE_TOKEN": self.forge.token, "HOOK_SECRET": SECRET}

    def start(self, rules, by="polling", **source):
        self.configure(rules, by, **source)
        self.home.start()
        if by != "polling":
            self.forge.send_to(
                wait_for(lambda: self.home.view("status")["daemon"]["listening"]) + "/hooks/forge"
            )
        if by in ("polling", "both"):
            wait_for(lambda: self.query("select 1 from marks where name like 'cursor %'"))

    def script(self, **runs):
        (self.home.calls_folder / "script.json").write_text(json.dumps({"runs": runs}))

    def query(self, sql):
        with Log(self.home.path / "autoloop.db") as log:
            return log.execute(sql).fetchall()

    def events(self):
        return self.query("select type, subject from events order by id")

    def settle(self):
        """Wait until all that has happened has come in, and all that it started has been done and sent."""
        # The second comes with a later poll than the first, and so after all that the first came with.
        for _ in range(2):
            last = f"{self.forge.repo}#{self.forge.open_issue(title='The last thing to happen').number}"
            wait_for(lambda last=last: ("issues.opened", last) in self.events())

        def at_rest():
            status = self.home.view("status")
            unverified = [event for event in status["screened"] if event["state"] == "unverified"]
            return not (status["running"] or status["queued"] or status["undelivered"] or unverified)

        # After an outage the next try may be half a minute away.
        wait_for(at_rest, 120)
        return self.home.view("runs")[::-1]

    def polls(self, count=2):
        """Wait until a fake has been polled so many more times."""
        before = len(self.forge.requests)
        ends = ("/actions/runs", "/pipelines")
        wait_for(lambda: sum(path.endswith(ends) for _, path, _ in self.forge.requests[before:]) >= count)

    def context(self, run):
        (found,) = self.home.call(run)["input"]["context"].values()
        return found


@pytest.fixture(scope="session")
def gitea():
    with closing(Gitea()) as server:
        yield server


@pytest.fixture(params=FAKES)
def forge(request, tmp_path):
    if request.param == "gitea":
        yield GiteaProject(request.getfixturevalue("gitea"))
        return
    with closing(FAKES[request.param](tmp_path / "forge")) as fake:
        yield fake


@pytest.fixture
def desk(forge, home):
    yield Desk(home, forge)
    assert forge.token not in home.stored_text() + home.daemon_output()
    assert home.json("verify")["ok"]
