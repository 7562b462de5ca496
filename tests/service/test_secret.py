"""The secret commands, on a real keyring."""

from contextlib import closing

import pytest

from tests.support.home import HTTP, TOKEN, text_under, wait_for
from tests.support.keyring import Keyring
from tests.support.plugins import install_in
from tests.support.terminal import Terminal

SOURCES = HTTP + '[sources.kept]\nuse = "http"\ntoken = "keyring:hook"\n'
CANARY = "canary-123"
LEAKY = """
from autoloop_core.api import *
AUTOLOOP_API = 1
class Own(Settings):
    token: Secret
class Leaky(Notifier):
    async def probe(self, context):
        raise RuntimeError("refused " + await context.secret("env:HELD"))
    async def send(self, message, delivery, context):
        await self.probe(context)
@hookimpl
def autoloop_notifiers():
    return [Descriptor("leaky", Own, lambda _: Leaky())]
"""


@pytest.fixture
def keyring(machine):
    with closing(Keyring()) as made:
        machine.env |= made.variables
        yield made


def asking(machine):
    return Terminal([*machine.command, "secret", "set", "hook"], machine.env, machine.root, hidden=True)


@pytest.mark.parametrize(
    ("typed", "code", "said"),
    [("\x04", 1, "stopped"), ("", 2, "empty"), ("x" * 5000, 2, "pipe")],
    ids=range(3),
)
def test_a_value_that_was_not_typed_whole_is_not_stored(machine, keyring, typed, code, said):
    keyring.start()
    with asking(machine) as terminal:
        terminal.reply("Value of hook", typed)
        assert said in terminal.finish(code)
    assert machine.json("secret", "list") == []


def test_a_secret_is_typed_unseen_and_each_change_reaches_the_daemon(machine, keyring):
    keyring.start()
    machine.configure_stub(tables=SOURCES)
    machine.start()
    assert "autoloop secret set hook" in machine.card("notice")["text"]
    assert machine.json("secret", "list") == [
        {"name": "hook", "state": "missing", "used_by": ["sources.kept"]}
    ]

    with asking(machine) as terminal:
        terminal.reply("Value of hook", "first-value")
        assert "first-value" not in terminal.finish()
    wait_for(lambda: machine.post({"type": "job"}, "kept", "first-value")[0] == 202)

    # Sooner than the minute for which the daemon keeps a value.
    machine.run("secret", "set", "keyring:hook", stdin="\ufeffsecond-value\r\n")
    wait_for(lambda: machine.post({"type": "job"}, "kept", "second-value")[0] == 202)
    assert machine.post({"type": "job"}, "kept", "first-value")[0] == 401
    wait_for(lambda: not machine.view("status")["plugins"])

    machine.run("secret", "set", "鍵", stdin="値")
    machine.run("secret", "rm", "hook")
    wait_for(lambda: machine.post({"type": "job"}, "kept", "second-value")[0] != 202)
    assert [(row["name"], row["state"]) for row in machine.json("secret", "list")] == [
        ("hook", "missing"),
        ("鍵", "set"),
    ]
    assert "there is no secret `hook`" in machine.refused("secret", "rm", "hook")
    assert "empty" in machine.refused("secret", "set", "hook", stdin=" \n")
    assert "-value" not in machine.stored_text() + machine.daemon_output()


def test_a_locked_keyring_degrades_one_source_until_it_is_unlocked(machine, keyring):
    assert "no keyring answers here" in machine.run("secret", "set", "hook", stdin="x", code=1).stderr
    keyring.start()
    machine.run("secret", "set", "hook", stdin="the-value")
    keyring.start(unlocked=False)
    machine.configure_stub(tables=SOURCES)
    machine.start()
    advice = "the keyring is locked; unlock it, or use env:, file: or command:"
    assert advice in machine.card("notice")["text"]
    assert [plugin["name"] for plugin in machine.view("status")["plugins"]] == ["source_http:kept"]
    assert machine.post({"type": "job"}, token=TOKEN)[0] == 202
    assert advice in machine.run("secret", "list").stderr
    found = machine.findings(code=1)
    assert found["secret keyring:hook"]["text"] == "the keyring is locked"
    assert found["daemon"]["text"] == "it has trouble with source_http:kept"
    keyring.start()
    wait_for(lambda: not machine.view("status")["plugins"], 120)
    assert machine.post({"type": "job"}, "kept", "the-value")[0] == 202


def test_a_keyring_that_keeps_nothing_is_no_success(machine):
    env = {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    assert "env:, file:" in machine.run("secret", "set", "a", stdin="value", env=env, code=1).stderr


@pytest.mark.parametrize("given", [["a", CANARY], [f"a={CANARY}"], ["a", f"--value={CANARY}"]])
def test_a_value_in_the_command_is_refused_and_not_repeated(machine, given):
    assert CANARY not in machine.refused("secret", "set", *given)


def test_no_command_writes_a_secret_back(machine):
    install_in(machine, "notify_leaky", LEAKY)
    machine.env["HELD"] = CANARY
    machine.set(environment=machine.state["environment"] | {"HELD": CANARY})
    machine.configure_stub(
        top='notify = ["leaky"]  # my comment',
        rule='env = { MY_TOKEN = "env:HELD" }',
        tables='[notifiers.leaky]\ntoken = "env:HELD"',
    )
    before = (machine.path / "config.toml").read_bytes()
    said = [machine.run("service", "install")]
    machine.emit(report={"outcome": "done", "summary": "Done."})
    wait_for(lambda: "refused [secret]" in str(machine.view("status")["plugins"]))
    for command in (
        ["loop", "--yes", "every day at 9 look around"],
        *(line.split() for line in ("pause", "resume", "init", "doctor", "status", "log", "why r1")),
        *(line.split() for line in ("rebuild", "backup copy.db", "service restart", "service logs")),
    ):
        said.append(machine.run(*command, code=None))
    assert (machine.path / "config.toml").read_bytes() == before
    written = [text_under(machine.user), (machine.root / "copy.db").read_bytes().decode("latin-1")]
    assert CANARY not in "".join([*written, *(done.stdout + done.stderr for done in said)])
