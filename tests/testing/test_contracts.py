"""Each demand of a contract check, against a plugin that is sound but for one edit."""

import subprocess
import sys
from functools import partial
from types import ModuleType

import httpx
import pytest

from autoloop_core.testing import (
    ContractError,
    FakeContext,
    check_agent,
    check_notifier,
    check_planner,
    check_source,
    post,
)

FRAME = """
import json, os, socket, sys, time, trio
from pydantic import ConfigDict, field_serializer
from autoloop_core.api import *
AUTOLOOP_API = 1
class Own(Settings):
    token: Secret = "env:TOKEN"
    size: int = 1
class Made({base}):
{body}
@hookimpl
def autoloop_{kind}s():
    return [Descriptor("it", Own, lambda settings: Made())]
"""
SOUND = {
    "source": """
    attributes, has_places = ("label",), True
    async def run(self, context):
        await trio.sleep(0.0)
        while True:
            standing = Standing("ann", True, {"label": ["bug"]})
            await context.witness([Sighting({"type": "seen", "id": "1"}, standing)], ("at", 1))
            await trio.sleep(60)
    async def receive(self, request, context):
        if request.headers.get("key") != await context.secret("env:TOKEN"):
            raise Unauthorized("no")
        await context.emit(await request.read())
        return {}
    async def comment(self, subject, text, key, context):
        return Sent(link=key)
""",
    "agent": """
    def fit(self, access):
        return None
    async def run(self, turn):
        await turn.opened(turn.handle or "first")
        ended = await turn.execute([sys.executable, "-I", "-S", "-c", "print(input())"], {})
        return Result(ended.stdout, None, Failure("error", "no") if ended.code else None)
""",
    "notifier": """
    converses = True
    async def listen(self, context):
        await context.hear(Said("ann", "hello", "1"))
    async def send(self, message, delivery, context):
        text = plain(fitted(message, lambda shorter: len(plain(shorter)) < 2000))
        async with context.http() as client:
            (await client.post("https://chat.example", json={"text": text})).raise_for_status()
        return "sent-1"
""",
    "planner": """
    async def plan(self, request, ask):
        if not request.words.startswith("daily"):
            return None
        return Proposal("fixed", await ask(quoted(request.words)), "0 9 * * *")
""",
}
HANG = "await trio.sleep_forever()"
PROBE = "    async def probe(self, given): "
BREAKS = {
    "source": [
        ("AUTOLOOP_API = 1", "AUTOLOOP_API = 2", "its AUTOLOOP_API is 2"),
        ('Descriptor("it"', 'Descriptor("other"', "describes no `it`"),
        ("Made())", "object())", "instance of Source"),
        ("token: Secret", "token: str", "give it the type Secret"),
        ("size: int = 1", "size: str", "the settings are refused"),
        ("size: int = 1", "model_config = ConfigDict(extra='allow')", "unknown key"),
        (
            "size: int = 1",
            "size: int = 1\n    _ = field_serializer('size')(lambda v: v * 2)",
            "settings change",
        ),
        ("import json", "from autoloop_core import store\nimport json", "imports autoloop_core.store"),
        ('("label",)', '"label"', "`attributes` must be"),
        ('("label",)', "()", "add it to `attributes`"),
        ('["bug"]', '["Bug"]', "lower case"),
        (', "id": "1"', "", "a restart repeats events"),
        ('"type": "seen"', '"type": "seen", "agent": "x"', "only local rules"),
        ('("at", 1)', '("at", {1})', "not JSON serializable"),
        ('("at", 1)', '("at", await context.secret("env:TOKEN"))', "is in an event or a cursor"),
        ("await trio.sleep(0.0)", "return", "brought no event"),
        ("await trio.sleep(0.0)", HANG, "brought no event"),
        ("await trio.sleep(0.0)", "sys.exit(1)", "SystemExit"),
        ("await trio.sleep(0.0)", "time.sleep(0)", "time.sleep"),
        ("await trio.sleep(0.0)", "os.system('exit 0')", "a process of its own"),
        (
            "await trio.sleep(0.0)",
            "with socket.create_server(('127.0.0.1', 0)) as own: "
            "socket.create_connection(own.getsockname()).close()",
            "a blocking socket",
        ),
        ("await trio.sleep(60)\n", "await trio.sleep(0)\n", "never comes to rest"),
        (
            "await trio.sleep(0.0)",
            "with trio.move_on_after(5, shield=True): await trio.to_thread.run_sync(int); "
            "await context.emit([{'type': 'a'}]); await trio.sleep(9)",
            "goes on after it is cancelled",
        ),
        (
            "    async def run",
            f"{PROBE}await given.emit([dict(type='a')])\n    async def run",
            "must bring no",
        ),
        ('raise Unauthorized("no")', "pass", "without headers"),
        ("emit(await request.read())", "emit([json.loads(await request.read())])", "of the body b''"),
        ("await context.emit(await request.read())", "pass", "before it had stored"),
        ("return {}", "return None", "must return a dict"),
        ("return {}", "return {'a': {1}}", "is not JSON"),
        ("Sent(link=key)", "Sent(link=os.urandom(8).hex())", "posts twice"),
        ("Sent(link=key)", "key", "must return a Sent"),
    ],
    "agent": [
        ("    def fit", f"{PROBE}return 1\n    def fit", "`probe` must return"),
        ("return None", "return True", "`fit` must return"),
        ("return None", "raise BadInput('no')", "refuses every level"),
        ("return Result(", "return (", "must return a Result"),
        ("ended.stdout, None", "ended.stdout, Usage(usd=-1)", "none below zero"),
        ("ended.stdout, None", "'', None", "gave no text"),
        ("print(input())", "raise SystemExit(3)", "`run` failed"),
        ('"print(input())"', '"print(1)", turn.prompt', "the prompt is in argv"),
        ('"print(input())"', '"print(1)", *turn.variables.values()', "`turn.variables` is in argv"),
        ('await turn.opened(turn.handle or "first")', "pass", "cannot be resumed"),
        ('turn.handle or "first"', '{None: "first"}[turn.handle]', "resumed: KeyError"),
        ('await turn.opened(turn.handle or "first")', HANG, "did not return"),
        ("if ended.code else", "if False else", "must give a Failure"),
        (
            "        ended = await turn.execute(",
            "        async def run(*given):\n"
            "            try: return await turn.execute(*given)\n"
            "            except Unavailable: return Exit(1, '', '')\n"
            "        ended = await run(",
            "let Unavailable through",
        ),
    ],
    "notifier": [
        ("    async def send", f"{PROBE}1 / 0\n    async def send", "`probe`: ZeroDivisionError"),
        ("def listen", "def unused", "needs a `listen`"),
        ("converses = True", "", "set `converses = True`"),
        ('await context.hear(Said("ann", "hello", "1"))', "pass", "did not pass the message"),
        ('"hello", "1"', '"hello", 1', "`listen`: TypeError"),
        ("    async def send", "    pace = 20\n    async def send", "`pace` must be"),
        ("    async def send", "    async def update(self): pass\n    async def send", "takes 1 positional"),
        ('"text": text', '"text": message.title', "Thebuildpassed did not arrive"),
        ('"text": text', '"text": plain(message)[:2000]', "Optionsix did not arrive"),
        (".raise_for_status()", "", "must raise when the platform answers 502"),
        ('return "sent-1"', "return 1", "a string or None"),
        ('return "sent-1"', HANG, "did not return"),
    ],
    "planner": [
        ('startswith("daily")', 'startswith("never")', "declined"),
        ('"fixed"', '"often"', "must return a Proposal"),
        ('"0 9 * * *"', '"0 9 30 2 *"', "the core would refuse"),
        ('"0 9 * * *"', '"0 9 * * *", model="largest"', "the request does not name"),
        ("return None", 'return Proposal("paced", "Guess.")', "must return None"),
        ("return None", "return request.words.split()[5]", "IndexError"),
        ("return None", "return request.previous and 'same'", "as a correction"),
        ("quoted(request.words)", "request.words", "through `quoted`"),
        (
            "    async def plan",
            "    async def order(self, *_): return Order('list')\n    async def plan",
            "talk",
        ),
    ],
}
# Only a test that ends in its deadline has a short one, so a busy machine fails no other.
WAITED_OUT = {
    "did not return": 3,
    "did not pass the message": 2,
    "brought no event": 2,
    "goes on after it is cancelled": 2,
    "never comes to rest": 0.3,
}


def check(kind, folder, edit=("", ""), seconds=60):
    code = FRAME.format(kind=kind, base=kind.title(), body=SOUND[kind])
    assert code.count(edit[0]) == 1 or not edit[0]
    plugin = ModuleType("it")
    plugin.__file__ = str(folder / "it.py")
    (folder / "it.py").write_text(code := code.replace(*edit), "utf-8")
    exec(code, vars(plugin))
    context = FakeContext({"env:TOKEN": "the-token"}, lambda _: httpx.Response(200))
    request = post({"type": "posted"}, {"Key": "the-token"})
    return {
        "source": partial(check_source, context=context, request=None if seconds < 60 else request),
        "agent": check_agent,
        "notifier": partial(check_notifier, context=context, happen=lambda: None),
        "planner": partial(check_planner, words="daily look", replies=["Look."]),
    }[kind](plugin, "it", {"size": 2} if "size" in code else {}, seconds=seconds)


@pytest.mark.parametrize("kind", SOUND)
def test_a_sound_plugin_passes(kind, tmp_path):
    assert check(kind, tmp_path)


def test_a_source_may_sleep_before_its_first_look(tmp_path):
    context = check("source", tmp_path, ("await trio.sleep(0.0)", "await trio.sleep(86400)"))
    assert [event.type for event in context.events] == ["seen", "posted"]


@pytest.mark.parametrize(
    ("kind", "old", "new", "complaint"),
    [pytest.param(kind, *row, id=f"{kind}: {row[2]}") for kind, rows in BREAKS.items() for row in rows],
)
def test_a_broken_one_fails_with_the_reason(kind, old, new, complaint, tmp_path):
    with pytest.raises(ContractError) as caught:
        check(kind, tmp_path, (old, new), WAITED_OUT.get(complaint, 60))
    assert complaint in str(caught.value)


def test_the_kit_needs_no_test_framework():
    code = "import sys; sys.modules['pytest'] = None; import autoloop_core.testing"
    subprocess.run([sys.executable, "-c", code], check=True)
