import inspect
import sys
import time

import pytest
import trio

from autoloop_core.api import BadInput, Context, Exit, Result, Sighting, Standing, Turn, Unavailable
from autoloop_core.testing import FakeAsk, FakeContext, FakeTurn, VirtualClock


@pytest.mark.parametrize("protocol", [Context, Turn])
def test_a_fake_has_all_of_its_protocol(protocol, tmp_path):
    fake = FakeContext() if protocol is Context else FakeTurn(tmp_path)
    assert all(hasattr(fake, name) for name in inspect.get_annotations(protocol))
    for name, method in vars(protocol).items():
        if not name.startswith("_"):
            wanted, found = (inspect.signature(one).parameters for one in (method, getattr(fake, name)))
            assert list(wanted)[1:] == list(found)


async def test_the_context_refuses_and_deduplicates_as_the_daemon_does():
    context = FakeContext()
    with pytest.raises(BadInput, match="event 2 of 2"):
        await context.emit([{"type": "good"}, {"type": "not good"}])
    receipts = await context.emit(b'[{"type": "a", "id": "5"}, {"type": "b", "id": 5}]')
    receipts += await context.witness([Sighting({"type": "c"}, Standing(twins=("4", "6")))], ("at", (1,)))
    assert [receipt.duplicate for receipt in receipts] == [False, True, True]
    assert ([event.type for event in context.events], context.cursor("at")) == (["a"], [1])
    with pytest.raises(Unavailable):
        await context.secret("env:PATH")


async def test_the_contexts_programs_are_real_unless_one_stands_in():
    lines, echo = [], [sys.executable, "-I", "-S", "-c", "print(input())"]
    assert (await FakeContext().execute(echo, b"real", lines.append)).code == 0
    context = FakeContext(programs=lambda command: Exit(3, "one\ntwo\n", ""))
    assert (await context.execute(echo, b"given", lines.append)).code == 3
    assert (lines, context.commands) == (["real", "one", "two"], [(echo, b"given")])


async def test_a_turn_hands_on_nothing_of_the_tests_own_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("ACME_KEY", "the-real-one")
    turn = FakeTurn(tmp_path, environ={"ACME_URL": "mock", "OTHER": "no"})
    script = "import os; print(*sorted(os.environ), os.environ['HOME'])"
    names = (await turn.execute([sys.executable, "-c", script], turn.inherited("ACME_*"))).stdout.split()
    assert {"ACME_URL", "AUTOLOOP_INPUT", str(tmp_path / "person")} <= set(names)
    assert not {"ACME_KEY", "OTHER"} & set(names)
    await turn.opened("theirs")
    later = FakeTurn(tmp_path).resumes(turn, Result(memo=3))
    assert (later.handle, later.memo, later.conversation) == ("theirs", 3, turn.conversation)


async def test_recorded_output_stands_in_for_a_program_that_is_talked_to(tmp_path):
    turn = FakeTurn(tmp_path, stdout="one\n", code=3)
    async with turn.converse(["acme", "--acp"], {}) as dialogue:
        assert (await dialogue.receive(), (await dialogue.receive()).code) == ("one", 3)
    assert turn.calls[0].argv == ["acme", "--acp"]


async def test_the_agent_gives_its_replies_and_is_then_away():
    ask = FakeAsk("Yes.")
    assert await ask("First?") == "Yes."
    with pytest.raises(Unavailable):
        await ask("Second?")
    assert ask.prompts == ["First?", "Second?"]


def test_the_clock_fires_each_timer_and_jumps_over_no_thread():
    clock, looks = VirtualClock(), []

    async def poll():
        while True:
            with trio.fail_after(1):
                await trio.to_thread.run_sync(time.sleep, 0.02)
            looks.append(trio.current_time())
            await trio.sleep(3600)

    async def scenario():
        async with clock.running(poll):
            await clock.advance(3 * 3600)

    clock.run(scenario)
    assert looks == [0, 3600, 7200, 10800]
