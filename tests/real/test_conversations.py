"""Asking, resuming and counting, through the daemon."""

import psutil
import pytest

from tests.support.home import is_alive, wait_for
from tests.support.mock_model import INPUT_TOKENS, OUTPUT_TOKENS, Hang, Say
from tests.support.real_agents import ASK, report


def model_calls(run):
    """How many of the mock's replies a run was charged for."""
    calls = run["usage"]["input_tokens"] / INPUT_TOKENS
    assert run["usage"]["output_tokens"] == calls * OUTPUT_TOKENS
    return calls


def descendants(home):
    return psutil.Process(home.daemon.pid).children(recursive=True)


def test_a_question_outlives_the_agent_and_the_daemon(bench, home, agent, model):
    bench.start()
    asked = bench.run(agent.shell("echo first-$((6 * 7))"), ASK)
    assert asked["outcome"] == "ask"
    assert descendants(home) == []

    home.kill()
    home.run("answer", home.card()["id"], 2)
    model.script(report())
    home.start()
    resumed = home.ended_runs(2)[1]

    assert (resumed["outcome"], resumed["conversation"]) == ("done", asked["conversation"])
    before, after = model.sent(-2), model.sent(-1)
    assert "first-42" in after
    assert "Take the ferry" not in before
    assert after.count("Take the ferry") > after.count("Take the bridge") > 0
    assert (model_calls(asked), model_calls(resumed)) == (2, 1)
    assert asked["estimated"] is (agent.name == "codex")
    assert asked["usd"] == pytest.approx(2 * resumed["usd"])


def test_a_run_cut_off_by_the_daemon_s_death_is_taken_up(bench, home, agent, model):
    bench.start()
    bench.run(ASK)
    model.script(agent.shell("echo halfway-$((6 * 7))"), Hang())
    home.run("answer", home.card()["id"], 1)
    wait_for(lambda: len(model.requests) == 3)
    # A CLI writes its transcript in batches, and a kill loses the latest.
    wait_for(lambda: any("halfway-42" in path.read_text() for path in agent.person.rglob("*.jsonl")))
    processes = descendants(home)
    assert processes
    home.kill()
    wait_for(lambda: not any(is_alive(process.pid) for process in processes))

    model.script(report())
    home.start()
    _, cut, last = home.ended_runs(3)
    assert (cut["outcome"], last["outcome"]) == ("interrupted", "done")
    assert "halfway-42" in model.sent()
    # Codex prints no count until a turn completes, so the cut-off run's one call is counted here.
    assert model_calls(last) == {"claude": 1, "codex": 2}[agent.name]


def test_a_stop_during_a_command_leaves_no_process_and_no_litter(bench, home, agent):
    folder = agent.person / "code"
    folder.mkdir()
    bench.start(permissions="edit", workdir=str(folder))
    bench.post(agent.shell("touch begun; sleep 100"), Hang())
    wait_for((folder / "begun").exists)
    processes = descendants(home)
    home.run("stop", "r1")
    assert not any(is_alive(process.pid) for process in processes)
    assert {path.name for path in folder.iterdir()} - {".claude"} == {"begun"}


def test_a_missing_report_is_repaired_in_the_same_conversation(bench, home, model):
    bench.start()
    bench.post(Say("All of it went well, in prose."), report())
    work, repair = home.ended_runs(2)
    assert (work["outcome"], repair["purpose"], repair["outcome"]) == ("unclear", "repair", "done")
    assert "All of it went well, in prose." in model.sent()


def test_a_forgotten_conversation_starts_afresh_with_the_answer(bench, home, agent, model):
    bench.start()
    bench.run(agent.shell("echo first-$((6 * 7))"), ASK)
    agent.forget()
    assert bench.answer(report())["outcome"] == "lost"
    fresh = home.ended_runs(3)[2]
    assert (fresh["purpose"], fresh["outcome"], model_calls(fresh)) == ("fresh", "done", 1)
    assert all(words in model.sent() for words in ("Carry out the mission.", "Which way?", "Take the bridge"))
    assert "first-42" not in model.sent()


def test_an_overlong_conversation_is_lost(bench, agent):
    bench.start()
    bench.run(ASK)
    assert bench.answer(agent.too_long)["outcome"] == "lost"


def test_no_tool_asks_or_schedules(bench, model):
    bench.start(permissions="full")
    bench.run(report())
    for tool in ("AskUserQuestion", "ScheduleWakeup", "CronCreate", "request_user_input_async", "sleep"):
        assert f'"name": "{tool}"' not in model.sent()
    assert '"name": "Bash"' in model.sent() or '"name": "exec"' in model.sent()


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_the_money_cap_counts_this_run_alone(bench, agent):
    price = 0.0006  # of one reply of the mock's, on the default model
    bench.start(limits={"usd_per_run": 2.5 * price})
    assert bench.run(agent.shell("true"), ASK)["usd"] == pytest.approx(2 * price)
    stopped = bench.answer(agent.shell("true"))
    assert (stopped["failure"], model_calls(stopped)) == ("budget", 3)
