from contextlib import closing

import pytest

from autoloop_plugins.agent_cli.codex import toml
from tests.support.home import HTTP
from tests.support.mock_model import MockModel
from tests.support.real_agents import AGENTS
from tests.support.real_others import EVERY, PATIENCE


class Bench:
    """The real daemon, with one rule that takes every HTTP event to the real agent."""

    def __init__(self, home, agent, model):
        self.home, self.agent, self.model = home, agent, model

    def configure(self, tables=HTTP, **rule):
        """Of the configuration, only the agent differs from one to the next."""
        rule = {"on": {"type": "*"}, "prompt": "Carry out the mission.", **rule}
        entry = self.agent.entry
        agent = f'agent = "own"\nagents.own = {toml(entry)}' if entry else f'agent = "{self.agent.name}"'
        self.home.configure(f"{agent}\nnotify = []\nrules.work = {toml(rule)}\n{tables}")
        self.home.env |= self.agent.env

    def start(self, **rule):
        self.configure(**rule)
        self.home.start()

    def post(self, *steps, data=None):
        self.model.script(*steps)
        status, _ = self.home.post({"type": "job", "subject": "widget", "data": data or {}})
        assert status == 202

    def ended(self, count):
        return self.home.ended_runs(count, PATIENCE)

    def run(self, *steps, data=None):
        """Send an event, and give the run that it starts once that has ended."""
        before = len(self.home.view("runs"))
        self.post(*steps, data=data)
        return self.ended(before + 1)[before]

    def answer(self, *steps):
        before = len(self.home.view("runs"))
        self.model.script(*steps)
        self.home.run("answer", self.home.card()["id"], 1)
        return self.ended(before + 1)[before]


@pytest.fixture
def model():
    with closing(MockModel()) as model:
        yield model


@pytest.fixture(params=AGENTS)
def agent(request, home, model):
    """The two with a sandbox, unless a test asks for others."""
    return EVERY[request.param](home.user, model.url)


@pytest.fixture
def bench(home, agent, model):
    return Bench(home, agent, model)
