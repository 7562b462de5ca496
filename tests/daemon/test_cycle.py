"""The daemon with real child processes and the scripted stub."""

import json
import stat
import sys

import psutil
import pytest

from tests.support.home import AUTOLOOP, HTTP, wait_for
from tests.support.world import ASK

ASKING = {"outcome": "ask", "ask": ASK}


def test_a_question_holds_no_process_and_outlives_the_daemon(home):
    home.configure_stub(tables=HTTP)
    home.start()
    home.post({"type": "job", "subject": "db", "data": {"report": ASKING}})
    card = home.card()
    assert psutil.Process(home.daemon.pid).children(recursive=True) == []
    home.kill()
    assert "not running" in home.run("answer", card["id"], "２").stdout
    home.start()
    assert [run["outcome"] for run in home.ended_runs(2)] == ["ask", "done"]
    first, second = home.call("r1"), home.call("r2")
    assert first["env"]["AUTOLOOP_CONVERSATION"] == second["env"]["AUTOLOOP_CONVERSATION"]
    assert all(part in second["prompt"] for part in ("Do the work.", ASK["title"], '"drop"'))
    assert second["input"]["events"] == first["input"]["events"]
    story = home.run("why", "r2").stdout
    assert all(
        part in story for part in ("job from alerts", "Rule work", ASK["title"], "answer: drop", "Cost $")
    )
    assert "It is done." in (home.path / "runs/r2/stdout.log").read_text()
    assert str(home.path / "runs/r2") in story
    assert home.json("verify")["ok"]


@pytest.mark.posix
def test_there_is_one_daemon_and_its_home_is_private(home):
    home.configure_stub()
    home.start()
    assert "already running" in home.run("serve", code=1).stderr
    assert stat.S_IMODE(home.path.stat().st_mode) == 0o700


def test_a_saved_file_takes_effect_and_a_broken_one_does_not(home):
    home.configure_stub(tables=HTTP)
    home.start()
    home.configure_stub('env = { STAGE = "two" }', HTTP)
    wait_for(lambda: "reloaded" in home.daemon_output())
    home.configure_stub("permisions = 1", HTTP)
    assert "rules.work: unknown key `permisions`" in home.card("notice")["text"]
    home.stop()
    home.start()
    home.post({"type": "job"})
    assert home.call("r1")["env"]["STAGE"] == "two"
    assert "permisions" in home.refused("check")
    assert "permisions" in home.json("status")["config_error"]
    home.configure_stub(tables=HTTP)
    assert [card["state"] for card in home.json("cards", "--all") if "configuration" in card["title"]] == [
        "cleared"
    ]


def test_an_agent_gets_only_the_secrets_of_its_rule_and_none_is_stored(home):
    home.env |= {"FOR_RULE": "canary-123", "DATABASE_URL": "postgres://other-canary"}
    home.configure_stub('env = { GH_TOKEN = "env:FOR_RULE" } # a comment', HTTP)
    written = (home.path / "config.toml").read_bytes()
    home.start()
    leak = "step['report'] = {'outcome': 'done', 'summary': os.environ['GH_TOKEN']}"
    leak += "; print(step, file=sys.stderr)"
    home.emit(code=leak)
    assert home.ended_runs(1)[0]["summary"] == "[secret]"
    env = home.call("r1")["env"]
    assert env["GH_TOKEN"] == "canary-123"
    assert env.keys().isdisjoint({"FOR_RULE", "DATABASE_URL", "ALERTS_TOKEN"})
    for command in (
        ["pause"],
        ["resume"],
        ["rebuild"],
        ["backup", home.path / "copy.db"],
        ["dismiss", "--notices"],
    ):
        home.run(*command)
    assert "canary-123" not in home.stored_text() + home.daemon_output()
    assert (home.path / "config.toml").read_bytes() == written


def test_a_run_emits_as_itself_and_cannot_speak_for_the_person(home):
    home.configure_stub('emits = ["next"]')
    home.start()
    commands = [["emit", "next"], ["emit", "other"], ["answer", "c1", "1"], ["resume"], ["dismiss", "c1"]]
    code = f"import subprocess; codes = [subprocess.run({AUTOLOOP} + c).returncode for c in {commands}]"
    home.emit(code=code + "; step['report'] = {'outcome': 'done', 'summary': str(codes)}")
    first, second = home.ended_runs(2)
    assert (json.loads(first["summary"]), second["depth"]) == ([0, 2, 2, 2, 2], 1)
    assert "ran as r1 under the rule work" in home.run("why", "r2").stdout


@pytest.mark.posix
def test_a_missing_program_holds_the_work_until_it_is_there(home):
    program = home.root / "agent"
    home.configure_stub()
    home.configure(
        (home.path / "config.toml").read_text().replace(json.dumps(sys.executable), json.dumps(str(program)))
    )
    home.start()
    home.emit()
    assert home.card("notice")["title"] == "stub cannot be started"
    program.symlink_to(sys.executable)
    home.run("resume")
    assert [run["outcome"] for run in home.ended_runs(2)] == ["held", "done"]
    assert [card["title"] for card in home.json("cards")] == ["work: done"]


def test_a_flood_of_output_is_bounded_and_the_report_still_counts(home):
    home.configure_stub()
    home.start()
    before = psutil.Process(home.daemon.pid).memory_info().rss
    home.emit(code="for _ in range(300): print('x' * 2**20); print('e' * 2**18, end='', file=sys.stderr)")
    assert home.ended_runs(1, 120)[0]["outcome"] == "done"
    assert sum(path.stat().st_size for path in (home.path / "runs/r1").iterdir()) < 6 * 2**20
    assert psutil.Process(home.daemon.pid).memory_info().rss - before < 100 * 2**20
