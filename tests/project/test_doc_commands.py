"""Every command in a shell block of the manual is typed into a terminal, and each transcript is compared."""

import os
import re
import shutil
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest

from autoloop_plugins.notify_webhook.ntfy_topics import looks_random
from tests.support.dunst import Dunst
from tests.support.fake_feishu import FakeFeishu
from tests.support.home import wait_for
from tests.support.keyring import Keyring
from tests.support.machine import Machine
from tests.support.manual import BLOCKS, ROOT, toml_in
from tests.support.ntfy import PREFIX, TOPIC, Ntfy
from tests.support.real_agents import write
from tests.support.terminal import Terminal

pytestmark = pytest.mark.linux

# The commands that are not run here, by how they begin, and the file and words that show who runs them.
NEWCOMER = "tests/service/test_newcomer.py", "def test_the_readme_leads_to_a_loop_and_an_answered_question"
ELSEWHERE = {
    ("README.md", "pipx install"): (".ci/run", "readme '^pipx install'"),
    ("README.md", "python3 -m venv .*autoloop try"): (".ci/run", "readme '^python3 -m venv .*autoloop try'"),
    ("README.md", "python3 -m venv .*pytest"): (".ci/run", "readme '^python3 -m venv .*pytest'"),
    ("README.md", "autoloop (init|loop|answer) "): NEWCOMER,
    # Only at a tiny size, since the real one takes minutes and installs its peers.
    ("performance.md", "python -m benchmarks"): ("tests/project/test_benchmarks.py", '"-m", "benchmarks"'),
}
VARYING = re.compile(
    r"\d{4}-\d\d-\d\d \d\d:\d\d|(?<=took )[\d.]+s|(?<=conversation: )[\da-f-]{36}|/\S*(?=/(work|runs)/)"
)


class Command(NamedTuple):
    """`output` is None where the page shows none."""

    section: str
    line: str
    output: str | None = None

    @property
    def exceptions(self):
        page = self.section.partition("#")[0]
        return [key for key in ELSEWHERE if key[0] == page and re.match(key[1], self.line)]


def commands_in(block):
    if block.language == "console":
        before, *shown = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
        assert not before, f"{block.section} has output with no command"
        return [Command(block.section, *one.split("\n", 1)) for one in shown]
    return [Command(block.section, line) for line in block.text.splitlines() if block.language == "sh"]


COMMANDS = [command for block in BLOCKS for command in commands_in(block)]
RUN_HERE = [command for command in COMMANDS if not command.exceptions]


class Reader(Machine):
    """Types a section's commands in order. PATH has autoloop's environment, fakes, and what a scene adds."""

    def __init__(self, root, section):
        super().__init__(root)
        self.left, self.folder = [one for one in RUN_HERE if one.section == section], root
        self.env |= {"PATH": f"{self.bin}{os.pathsep}{Path(sys.executable).parent}", "TZ": "Asia/Tokyo"}
        self.configure('agent = "demo"')

    def type(self, *replies, meanwhile=lambda terminal: None):
        """Run the next command, which must succeed, and give what it showed."""
        command = self.left.pop(0)
        argv = [shutil.which("bash"), "--norc", "-o", "pipefail", "-c", command.line]
        with Terminal(argv, self.env, self.folder) as terminal:
            for prompt, typed in replies:
                terminal.reply(prompt, typed)
            meanwhile(terminal)
            shown = re.sub(r"\x1b\[[\d;]*m|\r", "", terminal.finish())
        if command.output is not None and "--now" in command.line:
            assert shown == command.output
        elif command.output is not None:
            assert VARYING.sub("…", shown) == VARYING.sub("…", command.output)
        return shown

    def type_the_rest(self):
        return [self.type() for _ in self.left[:]]


def the_whole_cycle(reader):
    reader.type(("Enter to skip: ", "1"))


def an_event_by_http(reader):
    (reader.user / "code/widget").mkdir(parents=True)
    reader.configure(toml_in("README.md#what-it-does").replace('"claude"', '"demo"').replace("8737", "0"))
    reader.start()
    address = wait_for(lambda: reader.view("status")["daemon"]["listening"]).removeprefix("http://")
    # Whatever address the page names, curl reaches this daemon alone.
    write(reader.user / ".curlrc", f'connect-to = "::{address}"\n')
    (reader.bin / "curl").symlink_to(shutil.which("curl") or pytest.skip("install curl"))
    assert "127.0.0.1:8737/" in reader.left[0].line and "port = 8737" in toml_in("README.md#what-it-does")
    reader.type()
    assert [(run["rule"], run["subject"]) for run in reader.ended_runs(1)] == [("diagnose", "widget")]


def an_event_by_command(reader):
    (reader.path / "config.toml").unlink()
    reader.run("init")
    tried, sent = reader.type_the_rest()
    assert "would start the rule hello" in tried and "Stored e1 for hello" in sent


def a_loop(reader):
    reader.start()
    reader.type(("what to change: ", "y"))


def two_forms_of_a_start(reader):
    first, second = reader.type_the_rest()
    assert first == second and "09:00" in first


def secrets(reader):
    write(reader.bin / "gh", "#!/bin/sh\necho the-login\n", 0o755)
    with closing(Keyring()) as keyring:
        keyring.start()
        reader.env |= keyring.variables
        assert "the-token" not in reader.type((": ", "the-token"))
        reader.type()
        stored = {one["name"]: one["state"] for one in reader.json("secret", "list")}
        assert stored == {"alerts": "set", "forge": "set"}


def a_backup(reader):
    reader.run("service", "install")
    reader.type()
    reader.emit("later")
    reader.type_the_rest()
    assert reader.is_running() and reader.emit("again")["event"] == "e1"


def the_desktop(reader):
    with closing(Dunst()) as dunst:
        dunst.open()
        dunst.start()
        reader.env["DBUS_SESSION_BUS_ADDRESS"] = dunst.address
        reader.configure(toml_in("desktop.md#desktop"))
        reader.start()
        assert "It was answered" in reader.type(meanwhile=lambda _: dunst.press("1. "))
        reader.stop()


def a_phone(reader):
    with closing(Ntfy(reader.root)) as ntfy:
        ntfy.start()
        reader.env["NTFY_URL"] = f"{ntfy.url}/{TOPIC}"
        reader.configure(toml_in("webhooks.md#ntfy-slack-discord-and-json"))
        reader.start()
        shown = reader.type(meanwhile=lambda _: ntfy.tap(*wait_for(ntfy.buttons, 120).values()))
        assert "It was answered" in shown
        reader.stop()


def ntfy_topics(reader):
    assert looks_random(reader.type().strip().removeprefix("https://ntfy.sh/"))
    closed = {"auth_file": str(reader.root / "auth.db"), "auth_default_access": "deny-all"}
    with closing(Ntfy(reader.root, **closed)) as ntfy:
        ntfy.start()
        (reader.bin / "ntfy").symlink_to(PREFIX / "bin/ntfy")
        reader.env |= {"NTFY_CONFIG_FILE": str(ntfy.file), "NTFY_PASSWORD": "password-for-tests"}
        (token,) = re.findall(r"tk_\w+", reader.type_the_rest()[-1])
        reader.env |= {"NTFY_URL": f"{ntfy.url}/cards", "NTFY_TOKEN": token}
        reader.configure(toml_in("webhooks.md#ntfy-slack-discord-and-json") + 'token = "env:NTFY_TOKEN"')
        assert reader.findings()["notifier phone"]["state"] == "ok"


def a_bot(reader):
    def send_the_code(terminal):
        fake.say("alice", terminal.wait_for(r"minutes:\s+(\S+)\s")[1])

    with FakeFeishu() as fake:
        table, env = fake.config("phone")
        reader.env |= env
        reader.configure(f'notify = ["phone"]\n{table}')
        reader.start()
        assert "Paired" in reader.type(meanwhile=send_the_code)
        shown = reader.type(meanwhile=lambda _: fake.press(fake.wait("alice", buttons=True), 1, "alice"))
        assert "It was answered" in shown
        reader.stop()


def a_batch_of_words(reader):
    reader.folder = ROOT
    assert "'read': " in reader.type()


def installing_a_plugin(reader):
    reader.run("plugins", "new", "builds", "--kind", "source")
    site = str(reader.root / "site")
    reader.env |= {"PIP_TARGET": site, "PYTHONPATH": site, "PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1"}
    # pip reads the last of these as the value of `build_isolation`.
    reader.env |= {"PIP_NO_DEPS": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    reader.type()
    assert ("source_builds", None) in [(one["name"], one["error"]) for one in reader.json("plugins", "list")]


# What a section's commands need, and what must come of them. Those of any other must only succeed.
SCENES = {
    "README.md#the-whole-cycle": the_whole_cycle,
    "README.md#what-it-does": an_event_by_http,
    "bots.md#set-up": a_bot,
    "configuration.md#the-keyring": secrets,
    "desktop.md#desktop": the_desktop,
    "events.md#from-the-command-line": an_event_by_command,
    "loops.md#loops": a_loop,
    "plugin-tutorial.md#4-use-it": installing_a_plugin,
    "reliability.md#backups": a_backup,
    "schedules.md#rrule": two_forms_of_a_start,
    "webhooks.md#ntfy": ntfy_topics,
    "webhooks.md#ntfy-slack-discord-and-json": a_phone,
    "words.md#accuracy": a_batch_of_words,
    "words.md#accuracy-of-orders": a_batch_of_words,
}


@pytest.mark.parametrize("section", sorted({command.section for command in RUN_HERE} | SCENES.keys()))
def test_the_commands_of_a_section_work(tmp_path, section):
    with closing(Reader(tmp_path, section)) as reader:
        SCENES.get(section, Reader.type_the_rest)(reader)
        assert not reader.left


@pytest.mark.parametrize("key", ELSEWHERE, ids=" ".join)
def test_a_command_that_is_not_run_here_is_run_elsewhere(key):
    file, words = ELSEWHERE[key]
    lines = [command.line for command in COMMANDS if key in command.exceptions]
    assert lines and words in (ROOT / file).read_text("utf-8")
    # .ci/run takes the first line that matches, and the newcomer's test the first block.
    assert file != ".ci/run" or len(lines) == 1
    assert (file, words) != NEWCOMER or all(line in BLOCKS[0].text for line in lines)
