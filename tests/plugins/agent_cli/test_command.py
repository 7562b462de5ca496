import json
import sys

import pytest
from pydantic import ValidationError

from autoloop_core.api import Access, BadInput, Failure, Result, Usage


@pytest.fixture
def python(create):
    def python(source, **settings):
        return create("command", argv=[sys.executable, "-c", f"import os, sys; {source}"], **settings)

    return python


def writes_usage(text):
    return f"open(os.environ['AUTOLOOP_USAGE'], 'w').write({text!r})"


async def test_stdout_is_the_last_message(python, turn):
    turn.model, turn.environment["SOME_TOKEN"] = "small", "private"
    agent = python("print(sys.stdin.read(), os.environ['AUTOLOOP_MODEL'], os.environ.get('SOME_TOKEN'))")
    assert await agent.run(turn) == Result("Do the work. small None\n")
    assert turn.handles == [turn.conversation]


async def test_silence_is_left_for_the_core_to_call_unclear(python, turn):
    assert await python("pass").run(turn) == Result("")


async def test_a_crash_gives_the_code_and_the_last_line(python, turn):
    result = await python("print('first', 'last', sep='\\n', file=sys.stderr); sys.exit(3)").run(turn)
    assert result.failure == Failure("error", f"{sys.executable} exited with code 3: last")


async def test_usage_is_read_from_the_file(python, turn):
    result = await python(writes_usage('{"usd": 1, "input_tokens": 5, "output_tokens": 2}')).run(turn)
    assert result == Result("", Usage(5, 2, 0, 1.0))


@pytest.mark.parametrize("code", [0, 1])
async def test_a_stated_failure_wins_over_the_exit_code(python, turn, code):
    told = json.dumps({"failure": "usage", "message": "limit\nreached", "reset_at": 1_900_000_000})
    result = await python(f"{writes_usage(told)}; sys.exit({code})").run(turn)
    assert result == Result("", None, Failure("usage", "limit reached", 1_900_000_000))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"usd": -1}', "usd"),
        ('{"usd": NaN}', "usd"),
        ('{"usd": 1e999}', "usd"),
        ('{"input_tokens": true}', "input_tokens"),
        ('{"failure": "bored"}', "failure"),
        ('{"cost": 1}', "cost"),
        pytest.param("[" * 5000, "Invalid JSON", id="deep"),
        pytest.param(" " * 70_000, "larger than", id="large"),
    ],
)
async def test_a_bad_usage_file_is_named(python, turn, text, fault):
    turn.prompt = text
    result = await python("open(os.environ['AUTOLOOP_USAGE'], 'w').write(sys.stdin.read())").run(turn)
    assert (result.failure.kind, result.usage) == ("error", None)
    assert "AUTOLOOP_USAGE" in result.failure.message
    assert fault in result.failure.message


async def test_it_holds_only_the_levels_that_it_has_arguments_for(python, turn):
    agent = python("print(sys.argv[1:])", read=["--look"])
    with pytest.raises(BadInput, match='permissions = "full"'):
        agent.fit(Access("edit"))
    assert (await agent.run(turn)).text == "[]\n"
    turn.access = Access("read")
    assert (await agent.run(turn)).text == "['--look']\n"


def test_argv_is_required_and_its_program_expanded(create, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "/home/someone")
    assert create("command", argv=["~/agent"]).program == "/home/someone/agent"
    assert create("command", argv=["./agent"]).program == "./agent"
    with pytest.raises(ValidationError):
        create("command", argv=[])


async def test_the_demo_asks_and_then_names_the_answer(create, turn):
    async def report_on(answer):
        given = {"answer": answer, "events": [{"type": "build.failed"}]}
        (turn.run_folder / "input.json").write_text(json.dumps(given))
        result = await create("demo").run(turn)
        assert "scripted" in result.text
        assert (result.usage, result.failure) == (Usage(usd=0), None)
        return json.loads(result.text.splitlines()[-2])

    asked = await report_on(None)
    assert (asked["outcome"], len(asked["ask"]["options"])) == ("ask", 2)
    done = await report_on({"answer": "Next week"})
    assert done["outcome"] == "done"
    assert "Next week" in done["summary"]


async def test_each_list_is_added_where_it_applies(python, turn):
    lists = {"read": ["read", "{input}"], "full": ["full"], "network": ["net"], "model": ["-m={model}"]}
    agent = python(
        "print(*sys.argv[1:])", start=["new:{conversation}"], resume=["old:{conversation}", "{x}"], **lists
    )
    assert agent.remembers and not python("pass").remembers
    assert (await agent.run(turn)).text == f"full new:{turn.conversation}\n"
    turn.access, turn.model, turn.handle = Access("read", True), "{folder}", "id-1"
    assert (
        await agent.run(turn)
    ).text == f"read {turn.run_folder}/input.json net -m={{folder}} old:id-1 {{x}}\n"


@pytest.mark.parametrize(("printed", "handles"), [("id: abc-1", ["abc-1"]), ("id: --last", []), ("", [])])
async def test_an_id_that_the_program_chose_is_found(python, turn, printed, handles):
    agent = python(f"print({printed!r}, file=sys.stderr)", resume=["{conversation}"], find_id=r"^id: (\S+)")
    failure = (await agent.run(turn)).failure
    assert (turn.handles, bool(failure and "find_id" in failure.message)) == (handles, not handles)


@pytest.mark.parametrize(("code", "kind"), [(0, None), (1, "usage")])
async def test_failures_are_known_by_their_words_only_after_a_failed_exit(python, turn, code, kind):
    failure = (
        await python(f"print('a 429'); sys.exit({code})", failures={"usage": "42[9]"}).run(turn)
    ).failure
    assert (failure and failure.kind) == kind


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"model": ["--model"]}, "placeholder"),
        ({"find_id": "id: .*", "resume": ["-r"]}, "group"),
        ({"failures": {"login": "("}}, "regular expression"),
    ],
)
def test_a_description_that_cannot_work_is_refused(create, settings, fault):
    with pytest.raises(ValidationError, match=fault):
        create("command", argv=["agent"], **settings)
