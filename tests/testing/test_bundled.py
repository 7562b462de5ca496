"""Every bundled plugin passes the checks that outsiders run."""

import json
import os
import sys
import tomllib
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest

from autoloop_core.host.loading import described
from autoloop_core.testing import FakeContext, check_agent, check_notifier, check_planner, check_source, post
from tests.support.bots import FAKES
from tests.support.dunst import Dunst
from tests.support.fake_forge import SECRET
from tests.support.fake_github import FakeGitHub
from tests.support.fake_gitlab import FakeGitLab
from tests.support.fake_platform import GROUP
from tests.support.fake_webhooks import FakeWebhooks
from tests.support.mock_model import MockModel, Say
from tests.support.ntfy import TOPIC, Ntfy
from tests.support.real_others import EVERY, PATIENCE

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


def real_agent(name, plugin, use, folder):
    with closing(MockModel()) as model:
        model.script(Say("Hello."))
        real = EVERY[name](folder, model.url)
        settings = {key: value for key, value in (real.entry or {}).items() if key != "use"}
        assert check_agent(plugin, use, settings, environ=real.env, seconds=PATIENCE).text == "Hello."


def command(plugin, use, folder):
    check_agent(plugin, use, {"argv": [sys.executable, "-I", "-S", "-c", "print(input())"]})


def planner(replies, plugin, use, folder):
    proposal = check_planner(plugin, use, words="every day at 9am list the builds", replies=replies)
    assert (proposal.schedule, proposal.mission) == ("0 9 * * *", "list the builds")


def webhook(plugin, use, folder):
    with closing(FakeWebhooks()) as server, closing(Ntfy(folder)) as ntfy:
        ntfy.start()
        for kind in plugin.FORMATS:
            server.messages.clear()
            url = f"{ntfy.url}/{TOPIC}" if kind == "ntfy" else server.url(kind)
            shown = ntfy.shown if kind == "ntfy" else server.messages.values
            settings, context = {"webhook": "env:URL", "format": kind}, FakeContext({"env:URL": url})
            check_notifier(plugin, use, settings, context=context, received=lambda shown=shown: str(shown()))


def platform(fake, plugin, use, folder):
    for person in (GROUP, "alice"):
        with fake() as server:
            settings, variables = server.settings(robot=person is GROUP)
            check_notifier(
                plugin,
                use,
                settings,
                context=FakeContext({f"env:{name}": value for name, value in variables.items()}),
                received=lambda person=person: str(server.received(person)),
                happen=person and partial(server.say, person, "hello"),
            )


def desktop(plugin, use, folder):
    def shown():
        # Closing what is on show puts it in the history.
        dunst.dismiss()
        return str(dunst.history())

    with closing(Dunst()) as dunst, patch.dict(os.environ, DBUS_SESSION_BUS_ADDRESS=dunst.address):
        dunst.open()
        dunst.start()
        check_notifier(plugin, use, received=shown)


CASES = {
    "source:http": http,
    "source:github": partial(forge, FakeGitHub),
    "source:gitlab": partial(forge, FakeGitLab),
    **{
        f"agent:{name}": partial(real_agent, name)
        for name in ("claude", "codex", "gemini", "opencode", "qwen")
    },
    "agent:acp": partial(real_agent, "qwen-acp"),
    "agent:command": command,
    "agent:demo": lambda plugin, use, folder: check_agent(plugin, use),
    **{f"notifier:{fake.use}": partial(platform, fake) for fake in FAKES},
    "notifier:webhook": webhook,
    "notifier:desktop": desktop,
    "planner:words": partial(planner, []),
    "planner:agent": partial(
        planner, ['{"kind": "fixed", "mission": "list the builds", "schedule": "0 9 * * *"}']
    ),
}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_plugin_keeps_the_contract(name, tmp_path):
    assert name in CASES, "give it a case in this file"
    CASES[name](*BUNDLED[name], tmp_path)
