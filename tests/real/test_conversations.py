"""Asking, resuming and counting, through the daemon."""

import json

import psutil
import pytest

from tests.support.home import is_alive, text_under, wait_for
from tests.support.mock_model import INPUT_TOKENS, OUTPUT_TOKENS, Hang, Say
from tests.support.real_agents import ASK, report
from tests.support.real_others import ADAPTED, CLIS, EVERY, PATIENCE, on

INPUT = "runs/r1/input.json"


def model_calls(run):
    """How many of the mock's replies a run was charged for."""
    calls = run["usage"]["input_tokens"] / INPUT_TOKENS
    assert run["usage"]["output_tokens"] == calls * OUTPUT_TOKENS
    return calls


def descendants(home):
    return psutil.Process(home.daemon.pid).children(recursive=True)


@on(*EVERY)
def test_a_question_outlives_the_agent_and_the_daemon(bench, home, agent, model):
    bench.start()
    look = agent.shell('cat "$AUTOLOOP_INPUT"') if agent.sandboxed else agent.read_file(home.path / INPUT)
    asked = bench.run(look, ASK, data={"note": "words-from-the-event"})
    assert asked["outcome"] == "ask"
    assert descendants(home) == []

    home.kill()
    home.run("answer", home.card()["id"], 2)
    model.script(report())
    home.start()
    resumed = bench.ended(2)[1]

    assert (resumed["outcome"], resumed["conversation"]) == ("done", asked["conversation"])
    before, after = model.sent(-2), model.sent(-1)
    assert "words-from-the-event" in after and "words-from-the-event" not in model.sent(0)
    assert "Take the ferry" not in before
    assert after.count("Take the ferry") > after.count("Take the bridge") > 0
    assert len(model.requests) == 3
    assert asked["estimated"] is not agent.gives_cost
    if agent.counts_tokens:
        assert (model_calls(asked), model_calls(resumed)) == (2, 1)
    if agent.counts_tokens or agent.gives_cost:
        assert asked["usd"] == pytest.approx(2 * resumed["usd"])


def test_a_run_cut_off_by_the_daemon_s_death_is_taken_up(bench, home, agent, model):
    bench.start()
    bench.run(ASK)
    model.script(agent.shell("echo halfway-$((6 * 7))"), Hang())
    home.run("answer", home.card()["id"], 1)
    wait_for(lambda: len(model.requests) == 3, PATIENCE)
    # A CLI writes its transcript in batches, and a kill loses the latest.
    wait_for(lambda: "halfway-42" in text_under(agent.person, "*.jsonl"), PATIENCE)
    processes = descendants(home)
    assert processes
    home.kill()
    wait_for(lambda: not any(is_alive(process.pid) for process in processes))

    model.script(report())
    home.start()
    _, cut, last = bench.ended(3)
    assert (cut["outcome"], last["outcome"]) == ("interrupted", "done")
    assert "halfway-42" in model.sent()
    # Codex prints no count until a turn completes, so the cut-off run's one call is counted here.
    assert model_calls(last) == {"claude": 1, "codex": 2}[agent.name]


@on(*EVERY)
def test_a_stop_during_a_command_leaves_no_process_and_no_litter(bench, home, agent):
    folder = agent.person / "code"
    folder.mkdir()
    bench.start(permissions="edit" if agent.sandboxed else "full", workdir=str(folder))
    bench.post(agent.shell("touch begun; sleep 100"), Hang())
    wait_for((folder / "begun").exists, PATIENCE)
    processes = descendants(home)
    home.run("stop", "r1")
    assert bench.ended(1)[0]["outcome"] == "stopped"
    assert not any(is_alive(process.pid) for process in processes)
    assert {path.name for path in folder.iterdir()} - {".claude"} == {"begun"}


def test_a_missing_report_is_repaired_in_the_same_conversation(bench, model):
    bench.start()
    bench.post(Say("All of it went well, in prose."), report())
    work, repair = bench.ended(2)
    assert (work["outcome"], repair["purpose"], repair["outcome"]) == ("unclear", "repair", "done")
    assert "All of it went well, in prose." in model.sent()


@on(*EVERY)
def test_a_forgotten_conversation_starts_afresh_with_the_answer(bench, agent, model):
    bench.start()
    bench.run(Say(f"words-from-before\n{ASK.text}"))
    agent.forget()
    assert bench.answer(report())["outcome"] == "lost"
    fresh = bench.ended(3)[2]
    assert (fresh["purpose"], fresh["outcome"], len(model.requests)) == ("fresh", "done", 2)
    assert not agent.counts_tokens or model_calls(fresh) == 1
    assert all(words in model.sent() for words in ("Carry out the mission.", "Which way?", "Take the bridge"))
    assert "words-from-before" not in model.sent()


@on(*CLIS)
def test_an_overlong_conversation_is_lost(bench, agent):
    bench.start()
    bench.run(ASK)
    assert bench.answer(agent.too_long)["outcome"] == "lost"


@on(*ADAPTED)
def test_a_planning_run_has_no_tools(bench, home, agent, model):
    bench.configure(tables='[loops]\npermissions = "full"')
    plan = Say(json.dumps({"kind": "once", "mission": "water the plants", "schedule": "@in 2h"}))
    model.script(agent.shell(f"touch {agent.person}/x"), agent.write_file(agent.person / "x"), plan)
    assert home.json("loop", "in a jiffy, water the plants", "--dry-run")["kind"] == "once"
    assert not (agent.person / "x").exists()
    # Codex has no switch for the tool through which it reaches the others.
    assert model.tools() == set() or agent.name == "codex"


@on("claude")
def test_the_money_cap_counts_this_run_alone(bench, agent):
    price = 0.0006  # of one reply of the mock's, on the default model
    bench.start(limits={"usd_per_run": 2.5 * price})
    assert bench.run(agent.shell("true"), ASK)["usd"] == pytest.approx(2 * price)
    stopped = bench.answer(agent.shell("true"))
    assert (stopped["failure"], model_calls(stopped)) == ("budget", 3)
