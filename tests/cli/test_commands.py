import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from autoloop_core.actions import health
from autoloop_core.store.log import Log
from tests.support.home import AUTOLOOP
from tests.support.world import ASK

HOSTILE = {"title": "Go?\x1b]0;title\x07\x1b[2J", "text": "[red]x[/red]\r", "options": ["a\n  2. b", "c"]}


def with_questions(home, *asks):
    home.configure_stub(tables="[limits]\nconcurrency = 1")
    for number, ask in enumerate(asks):
        home.emit("job", "--subject", number, report={"outcome": "ask", "ask": ask})
    home.start()
    home.ended_runs(len(asks))
    home.stop()


@pytest.mark.parametrize(
    ("typed", "answer"), [("2\n", "Wait until tomorrow"), ("9\nlater\n", "later"), ("", "Ship it")]
)
def test_try_shows_the_whole_cycle_and_leaves_nothing(home, typed, answer):
    shown = home.run("try", stdin=typed).stdout
    assert "Agent processes alive while the question is open: 0" in shown
    assert f'resumed with your answer: "{answer}"' in shown and "scripted" in shown
    assert list(home.path.iterdir()) == []


def test_try_and_serve_keep_stdout_for_json(home):
    tried = home.run("try", "--json", stdin="2\n")
    assert [run["outcome"] for run in json.loads(tried.stdout)["runs"]] == ["ask", "done"]
    assert "Wait until tomorrow" in tried.stderr
    home.configure_stub()
    argv = [*AUTOLOOP, "serve", "--json"]
    with subprocess.Popen(argv, env=home.env, cwd=home.root, stdout=subprocess.PIPE) as daemon:
        try:
            line = json.loads(daemon.stdout.readline())
        finally:
            daemon.kill()
    assert (line["level"], line["text"]) == ("info", f"serving {home.path}")


def test_init_writes_a_config_that_works_and_never_overwrites(home):
    assert "autoloop init" in home.refused("check")
    assert "did you mean `codex`" in home.refused("init", "--agent", "codx")
    home.run("init", "--agent", "demo")
    assert home.json("check") == {"ok": True, "rules": ["hello"], "problems": [], "notes": []}
    assert "exists" in home.refused("init")
    assert "for hello" in home.run("emit", "hello").stdout
    assert "No rule takes it from the source `cli`" in home.run("emit", "other").stdout


@pytest.mark.posix
def test_without_autoloop_home_the_platforms_folders_serve(home):
    """On Windows no variable moves them, so this would write to the real ones."""
    del home.env["AUTOLOOP_HOME"]
    assert home.json("init", "--agent", "demo")["config"].startswith(str(home.user))
    assert home.emit("hello")["rules"] == ["hello"]


def test_every_view_works_on_an_empty_home(home):
    for command in ("status", "cards", "runs", "log", "spend", "verify", "rebuild"):
        assert home.json(command) is not None
        home.run(command)
    assert home.json("status")["daemon"]["running"] is False


def test_commands_that_meet_in_a_new_home_lose_nothing(home):
    home.configure_stub()
    with ThreadPoolExecutor(6) as pool:
        stored = list(pool.map(lambda n: home.emit("job", "--subject", n)["event"], range(6)))
    assert sorted(stored) == [f"e{n}" for n in range(1, 7)]


def test_answer_walks_through_the_open_questions(home):
    with_questions(home, ASK, ASK, ASK, ASK)
    shown = home.run("answer", stdin="7\n2\n\nin my words\n").stdout
    assert "has no option 7" in shown
    assert [card["answer"] for card in home.json("cards", "--all")] == ["drop", None, "in my words", None]


def test_an_agents_text_cannot_drive_the_terminal(home):
    with_questions(home, HOSTILE)
    for command in (["cards"], ["status"], ["why", "r1"], ["log"], ["runs"], ["answer", "c1", "1"]):
        assert not set(home.run(*command).stdout) & set("\x1b\x07\r")
    assert "1. a 2. b" in home.run("cards", "--all").stdout
    assert home.json("cards", "--all")[0]["title"] == HOSTILE["title"]


def test_bad_input_gets_one_line_and_exit_2(home):
    with_questions(home, ASK)
    (home.root / "widening.json").write_text('{"type": "a", "model": "x"}')
    for command, cause in [
        (["answer", "c9", "1"], "there is no card 'c9'; `autoloop cards --all`"),
        (["answer", "nope", "1"], "there is no card 'nope'"),
        (["answer", "c1", "3"], "no option 3; give a number from 1 to 2"),
        (["answer", "c1", "drop"], "use --text"),
        (["answer", "c1"], "the answer is empty"),
        (["why", "9" * 40], "there is no run"),
        (["stop", "r1"], "autoloop dismiss c1"),
        (["emit"], "give a TYPE"),
        (["emit", "a b"], "`type` is required"),
        (["emit", "a", "--data", "{"], "--data is not JSON"),
        (["emit", "--file", "gone"], "cannot read gone"),
        (["emit", "--file", "widening.json"], "only local rules"),
        (["pause", "--until", "soon"], "write it like 2h30m"),
        (["pause", "--until", "2001-01-01T00:00"], "has passed"),
        (["pause", "wrok"], "did you mean work?"),
        (["runs", "--limit", "0"], "--limit"),
        (["job", "read", "j\udcff"], "not valid text"),
        (["statsu"], "status"),
    ]:
        assert cause in home.refused(*command)
    assert home.json("status")["queued"] == 0
    assert len(home.json("status")["questions"]) == 1


def test_an_event_is_refused_while_no_good_config_has_ever_been_read(home):
    home.configure("agent = ")
    assert "not valid TOML" in home.refused("emit", "job")
    assert "not valid TOML" in home.refused("serve")
    assert "not valid TOML" in home.run("status").stdout


def test_a_dry_run_shows_the_prompt_and_stores_nothing(home):
    home.configure_stub()
    (shown,) = home.json("emit", "job", "--dry-run")
    assert (shown["rule"], shown["permissions"], "Do the work." in shown["prompt"]) == ("work", "full", True)
    assert home.json("status")["queued"] == 0


def test_a_backup_taken_while_running_restores_its_open_question(home):
    with_questions(home, ASK)
    home.start()
    home.run("backup", "copy.db")
    assert "exists" in home.refused("backup", "copy.db")
    assert "already running" in home.run("restore", "copy.db", code=1).stderr
    home.run("dismiss", "c1")
    home.kill()
    assert "is no backup" in home.refused("restore", home.path / "config.toml")
    replaced = home.json("restore", "copy.db")["replaced"]
    assert (home.path / replaced / "autoloop.db").exists()
    home.start()
    home.run("answer", "c1", "1")
    assert home.ended_runs(2)[1]["outcome"] == "done"


def test_restored_work_waits_for_the_person(home):
    home.configure_stub()
    home.emit()
    home.run("backup", "copy.db")
    (home.path / "autoloop.db").write_bytes(b"ruined" * 1000)
    assert "restore a backup" in home.run("status", code=1).stderr
    assert home.json("restore", "copy.db")["paused"]
    assert home.json("status")["held"][0]["way_out"] == "autoloop resume"


@pytest.mark.parametrize(
    "command", [["--help"], ["status"], ["answer", "c1", "1"], ["emit", "job"], ["why", "r1"]]
)
def test_everyday_commands_import_no_heavy_library(home, command):
    with_questions(home, ASK)
    assert {"trio", "pydantic", "rich", "psutil", "sqlite_utils"}.isdisjoint(imported_by(home, command))


@pytest.mark.parametrize("command", [["chat"], ["loop", "every hour look", "--dry-run"]])
def test_the_chat_and_a_plan_do_not_compile_an_unchanged_config(home, command):
    home.configure_stub()
    home.run("status")
    assert "pydantic_settings" not in imported_by(home, command)


def test_a_daemon_without_a_chat_imports_no_planning(home):
    home.configure_stub()
    home.run("status")
    home.env["PYTHONPROFILEIMPORTTIME"] = "1"
    home.start()
    imported = {line.rpartition("| ")[2].strip() for line in home.daemon_output().splitlines()}
    assert "trio" in imported
    assert {"autoloop_core.work.planning", "sqlite_utils", "httpx", "keyring"}.isdisjoint(imported)


def imported_by(home, command):
    code = f"import json, sys\nfrom autoloop_core.cli.main import run\nassert run({command}) == 0\n"
    code += "print(json.dumps(list(sys.modules)))"
    done = subprocess.run(
        [sys.executable, "-c", code], env=home.env, input=b"", capture_output=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def test_many_notices_do_not_scroll_the_questions_away(home):
    home.configure_stub()
    home.run("status")
    with Log(home.path / "autoloop.db") as log:
        for number in range(32):
            health.tell(log, "config", {"error": f"fault {number}."})
    shown = home.run("cards").stdout
    assert "fault 1." not in shown and shown.index("fault 2.") < shown.index("fault 31.")
    assert "Left out: 2 earlier notices" in shown
    assert len(home.json("cards")) == home.run("cards", "--all").stdout.count("fault") == 32


@pytest.mark.linux
@pytest.mark.parametrize("arguments", [["status"], ["status", "--json"], ["log", "--json"]])
def test_a_reader_that_leaves_early_gets_no_complaint(home, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        done = subprocess.run(
            [*home.command, *arguments], env=home.env, stdout=pipe, stderr=subprocess.PIPE, check=False
        )
    assert done.stderr == b""


def test_an_answer_or_an_event_for_a_paused_rule_says_that_it_waits(home):
    with_questions(home, ASK, ASK)
    assert "held" not in home.run("answer", "c1", "1").stdout + home.run("emit", "job").stdout
    home.run("pause", "work")
    assert "The work is held" in home.run("answer", "c2", "1").stdout
    assert "The work is held" in home.run("emit", "job").stdout
