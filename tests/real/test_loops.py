"""Each kind of loop, from plain words through the daemon to a real agent."""

import json

import pytest

from autoloop_core.actions import job_views
from autoloop_core.store.log import Log
from tests.support.home import wait_for
from tests.support.mock_model import PAGE, Say
from tests.support.real_agents import report
from tests.support.real_others import PATIENCE


@pytest.fixture
def served(home, agent):
    """Default settings, but for a short interval and one profile."""
    home.configure(
        f'agent = "{agent.name}"\n[loops]\nmin_interval = "1s"\n'
        '[loops.profiles.github]\nenv = { GH_TOKEN = "command:printenv FORGE_LOGIN" }\n'
    )
    home.env |= agent.env | {"FORGE_LOGIN": "forge-token-123"}
    home.start()
    return home


def ends_as(home, state):
    with Log(home.path / "autoloop.db") as log:
        wait_for(lambda: job_views.reading(log, "j1", True)["state"] == state, PATIENCE)
    return [run["outcome"] for run in home.ended_runs(1)]


def test_a_fixed_loop_reaches_a_page_with_default_settings(home, agent, model):
    home.configure('agent = "demo"')
    home.env |= agent.env
    home.start()
    chosen = {"codex": "gpt-5.4-mini", "claude": "haiku"}[agent.name]
    model.script(agent.plain_shell(f"curl -sS {model.url}/page"), report("nothing", alert=None))
    home.run(
        "loop",
        f"use {agent.name} and {chosen} to check every hour that {model.url}/page is up",
        "-y",
        "--run-now",
    )
    assert [run["outcome"] for run in home.ended_runs(1, PATIENCE)] == ["nothing"]
    assert PAGE in model.sent() and chosen in model.sent()


def test_a_one_shot_planned_by_the_agent_runs_once(served, model):
    model.script(
        Say(json.dumps({"kind": "once", "mission": "water the plants", "schedule": "@in 2s"})), report()
    )
    served.run("loop", "in a jiffy, water the plants", "--yes")
    assert ends_as(served, "finished") == ["done", "done"]
    assert "water the plants" in model.sent()


def test_a_self_paced_loop_has_its_profiles_token_and_ends_itself(served, agent, model):
    model.script(
        agent.shell("echo $GH_TOKEN | rev"),
        report("nothing", "Still running.", wake="1s", notes="NOTES-1"),
        agent.shell('cat "$AUTOLOOP_INPUT"'),
        report(summary="It is green.", finished=True),
    )
    served.run("loop", "watch CI until it is green", "--profile", "github", "--yes")
    assert ends_as(served, "finished") == ["nothing", "done"]
    assert all(part in model.sent() for part in ("forge-token-123"[::-1], "Still running.", "NOTES-1"))
    assert [card["text"] for card in served.json("cards")] == ["It is green."]


def test_a_tracker_judges_its_helper_and_wakes_after_its_conversation_is_deleted(served, agent, model):
    model.script(
        report(helpers=["read the vendor's page"]),
        report(summary="HELPER-FOUND"),
        agent.shell('cat "$AUTOLOOP_INPUT"'),
        report(summary="JUDGED", notes="NOTES-1"),
    )
    served.run("loop", "track vector databases long term and leave the reading to helpers", "--yes")
    assert ends_as(served, "sleeping") == ["done"] * 3
    assert "HELPER-FOUND" in model.sent()
    agent.forget()
    findings = served.path / "loops/findings/j1"
    model.script(agent.shell(f'cat "$AUTOLOOP_INPUT" {findings}/*'), report("nothing"))
    served.run("job", "resume", "j1")
    assert [run["outcome"] for run in served.ended_runs(5, PATIENCE)[3:]] == ["lost", "nothing"]
    assert all(part in model.sent() for part in ("NOTES-1", "HELPER-FOUND", "JUDGED"))
