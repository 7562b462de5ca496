"""What a person meets in a terminal."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from autoloop_core.cli.init import FIRST_LOOP
from autoloop_core.cli.storage import FEWEST_WITH_BAR
from autoloop_core.model.facts import Noted
from autoloop_core.model.version import __version__
from autoloop_core.store.log import Log
from tests.support.home import HTTP, wait_for
from tests.support.real_agents import write
from tests.support.terminal import Terminal

README = (Path(__file__).parents[2] / "README.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def no_real_agent(machine):
    """The command itself, and none of this machine's other programs."""
    (machine.bin / "autoloop").symlink_to(Path(sys.executable).with_name("autoloop"))
    machine.env["PATH"] = str(machine.bin)


def typed(machine, line, **env):
    return Terminal(shlex.split(line), machine.env | env, machine.root)


def config(machine):
    return tomllib.loads((machine.path / "config.toml").read_text("utf-8"))


@pytest.mark.parametrize("offer", ["Install the service", "Start it in the background"])
def test_the_readme_leads_to_a_loop_and_an_answered_question(machine, offer):
    """Its first command is the install, which tests/project/test_packaging.py stands for."""
    block = re.search(r"```sh\n(.*?)```", README, re.DOTALL)[1]
    install, init, loop, answer = (line.partition(" #")[0].strip() for line in block.splitlines())
    assert install == "pipx install ." and loop == FIRST_LOOP
    del machine.env["AUTOLOOP_HOME"]
    machine.set(absent="background" in offer)
    try:
        with typed(machine, init) as terminal:
            terminal.reply("Which language", "")
            terminal.reply(offer, "")
            assert "is running" in terminal.finish()
        with typed(machine, loop) as terminal:
            terminal.reply("Make it?", "y")
            assert "not running" not in terminal.finish()
        with typed(machine, answer) as terminal:
            terminal.reply("A number, your own words", "2")
            assert "Answered c1" in terminal.finish()
        assert "resumed with your answer" in machine.run("answer", "--wait").stdout
        assert [job["kind"] for job in machine.json("job", "list")] == ["fixed"]
        machine.findings(code=0)
    finally:
        machine.run("service", "stop")


def test_init_asks_about_what_it_finds(machine):
    for program in ("claude", "codex", "gh"):
        write(machine.bin / program, "#!/bin/sh\necho the-login\n", 0o755)
    with typed(machine, "autoloop init", ANTHROPIC_API_KEY="a-key", CODEX_API_KEY="other-key") as terminal:
        terminal.reply("Which agent? (claude, codex)", "nobody")
        terminal.reply("Which agent?", "ＣＯＤＥＸ")
        terminal.reply("Which language", "ja")
        terminal.reply("logged in to github", "y")
        terminal.reply("Install the service", "y")
        terminal.reply("This shell has CODEX_API_KEY", "y")
        assert "Warning" not in terminal.finish()
    written = config(machine)
    assert (written["agent"], written["language"], written["notify"]) == ("codex", "ja", [])
    assert written["loops"]["profiles"] == {"github": {"env": {"GH_TOKEN": "command:gh auth token"}}}
    assert (machine.path / "service.env").read_text() == "CODEX_API_KEY='other-key'\n"
    assert "the-login" not in machine.stored_text() and machine.is_running()


@pytest.mark.parametrize("line", ["autoloop init --agent demo", "autoloop init --yes", None])
def test_with_an_option_or_no_terminal_init_asks_nothing_and_installs_nothing(machine, line):
    write(machine.bin / "gh", "#!/bin/sh\necho the-login\n", 0o755)
    if line:
        with typed(machine, line) as terminal:
            terminal.finish()
    else:
        assert "`autoloop service install`" in machine.run("init", stdin="y\ny\ny\n").stdout
    assert "loops" not in config(machine)
    assert machine.state["calls"] == ["systemctl --user show-environment"]


@pytest.mark.parametrize(("display", "notify"), [(":0", ["desktop"]), ("localhost:10.0", []), ("", [])])
def test_init_tells_the_desktop_where_there_is_one(machine, display, notify):
    machine.run("init", "--profile", "github", env={"DISPLAY": display, "LANG": "zh_CN.UTF-8"})
    assert (config(machine)["notify"], config(machine)["language"]) == (notify, "zh")


def test_init_writes_nothing_on_bad_input(machine):
    assert "the choices are github" in machine.refused("init", "--profile", "gh")
    assert machine.refused("init", "--language", "fr").count("autoloop: language: must be") == 1
    assert not list(machine.path.iterdir())


def test_waiting_for_a_question_ends_where_none_can_come(machine):
    machine.configure_stub(tables=HTTP)
    machine.emit()
    assert "The daemon is not running" in machine.run("answer", "--wait").stdout
    machine.run("pause")
    machine.start()
    wait_for(machine.is_running)
    assert "No question is open" in machine.run("answer", "--wait").stdout


def test_bash_completes_commands_and_options(machine):
    script = """eval "$(autoloop completion bash)"
    COMP_WORDS=(autoloop se); COMP_CWORD=1; _autoloop_completion autoloop; echo "${COMPREPLY[@]}"
    COMP_WORDS=(autoloop service install --d); COMP_CWORD=3; _autoloop_completion autoloop; echo "$COMPREPLY"
    """
    env = machine.env | {"PATH": f"{machine.bin}:/usr/bin:/bin"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True, check=True)
    commands, option = done.stdout.splitlines()
    assert {"serve", "service", "secret"} <= set(commands.split()) and option == "--dry-run"
    assert "compdef" in machine.run("completion", "zsh").stdout
    assert machine.run("--version").stdout == f"autoloop {__version__}\n"


def test_colour_and_progress_are_for_terminals(machine):
    with Log(machine.path / "autoloop.db") as log, log.writing():
        for _ in range(FEWEST_WITH_BAR + 1):
            log.append(Noted("stopped", {}))
    for command in ("verify", "rebuild"):
        with typed(machine, f"autoloop {command}") as terminal:
            assert "100%" in terminal.finish()
    assert machine.run("verify").stderr == ""
    for no_colour, coloured in (("", True), ("1", False)):
        with typed(machine, "autoloop doctor", NO_COLOR=no_colour) as terminal:
            assert bool(re.search(r"\x1b\[3\dm", terminal.finish(1))) == coloured
    assert "\x1b" not in machine.run("doctor", code=1).stdout
