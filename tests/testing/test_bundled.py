"""Every bundled plugin passes the checks that outsiders run."""

import json
import sys
import tomllib
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from autoloop_core.host.loading import described
from autoloop_core.testing import FakeContext, check_agent, check_planner, check_source, post
from tests.support.fake_forge import SECRET
from tests.support.fake_github import FakeGitHub
from tests.support.fake_gitlab import FakeGitLab
from tests.support.mock_model import MockModel, Say
from tests.support.real_agents import AGENTS

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
BUNDLED = {
    f"{kind}:{use}": (plugin, use)
    for plugin in map(import_module, PROJECT["entry-points"]["autoloop.plugins"].values())
    for kind, provided in described(plugin).items()
    for use in provided
}


def http(plugin, use, folder):
    request = post({"type": "deploy.failed"}, {"Authorization": "Bearer the-token"})
    context = FakeContext({"env:TOKEN": "the-token"})
    check_source(plugin, use, {"token": "env:TOKEN"}, context=context, request=request)


def forge(fake, plugin, use, folder):
    with closing(fake(folder)) as server:
        secrets = {"env:TOKEN": server.token, "env:SECRET": SECRET}
        polled = {"url": server.url, "repos": [server.repo], "token": "env:TOKEN"}
        check_source(plugin, use, polled, context=FakeContext(secrets), happen=server.open_issue)
        assert len(server.comments(server.items[0])) == 1

        event, payload = server.delivery(server.items[0], server.items[0].history[0])
        request = post(body := json.dumps(payload).encode(), server.proof(event, body))
        hooked = {"url": server.url, "secret": "env:SECRET"}
        check_source(plugin, use, hooked, context=FakeContext(secrets), request=request)


def real_agent(plugin, use, folder):
    with closing(MockModel()) as model:
        model.script(Say("Hello."))
        assert check_agent(plugin, use, environ=AGENTS[use](folder, model.url).env).text == "Hello."


def command(plugin, use, folder):
    check_agent(plugin, use, {"argv": [sys.executable, "-I", "-S", "-c", "print(input())"]})


def planner(replies, plugin, use, folder):
    proposal = check_planner(plugin, use, words="every day at 9am list the builds", replies=replies)
    assert (proposal.schedule, proposal.mission) == ("0 9 * * *", "list the builds")


CASES = {
    "source:http": http,
    "source:github": partial(forge, FakeGitHub),
    "source:gitlab": partial(forge, FakeGitLab),
    **{f"agent:{name}": real_agent for name in AGENTS},
    "agent:command": command,
    "agent:demo": lambda plugin, use, folder: check_agent(plugin, use),
    "planner:words": partial(planner, []),
    "planner:agent": partial(
        planner, ['{"kind": "fixed", "mission": "list the builds", "schedule": "0 9 * * *"}']
    ),
}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_plugin_keeps_the_contract(name, tmp_path):
    assert name in CASES, "give it a case in this file"
    CASES[name](*BUNDLED[name], tmp_path)
