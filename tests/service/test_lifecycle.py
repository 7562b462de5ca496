"""The commands against each system's fake manager, with a real daemon."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from autoloop_core.store.log import Log
from tests.support.fake_managers import read_unit
from tests.support.home import HTTP, STUB, is_alive, wait_for
from tests.support.real_agents import write
from tests.support.world import ASK

EVERY_SYSTEM = pytest.mark.parametrize("system", ["linux", "macos", "windows"])
ODD_NAME = "测试 用户 & co/100% ${HOME} 'の'"


def private_agent(machine):
    """An agent that only the shell's PATH finds, as is the interpreter that its first line names."""
    folder = machine.user / "private bin"
    write(
        folder / "own-interpreter", f'#!/bin/sh\nexec python -I -S "{STUB}" "{machine.calls_folder}"\n', 0o755
    )
    write(folder / "own-agent", "#!/usr/bin/env own-interpreter\n", 0o755)
    machine.configure(
        'agent = "own"\n[agents.own]\nuse = "command"\nargv = ["own-agent"]\n'
        '[rules.work]\non = { type = "*" }\nprompt = "Work."\npermissions = "full"\n'
    )
    return {"PATH": f"{folder}{os.pathsep}{machine.env['PATH']}"}


@EVERY_SYSTEM
def test_a_service_runs_work_and_keeps_a_question_through_its_whole_life(machine):
    machine.move_to(machine.user / ODD_NAME)
    machine.set(code_page="cp936")
    installed = json.loads(machine.run("service", "install", "--json", env=private_agent(machine)).stdout)
    assert machine.is_running() and [process.pid for process in machine.processes()] == [installed["pid"]]
    machine.emit(report={"outcome": "ask", "ask": ASK})
    question = machine.card()

    assert machine.json("service", "restart")["pid"] not in (None, installed["pid"])
    assert not is_alive(installed["pid"])
    assert machine.json("service", "stop") == {"running": False, "pid": None}
    wait_for(lambda: not machine.processes())
    assert "`autoloop service start`" in machine.run("answer", question["id"], 1).stdout
    assert machine.json("service", "start")["running"]
    assert [run["outcome"] for run in machine.ended_runs(2)] == ["ask", "done"]
    assert sum(f"serving {machine.path}" in line for line in machine.json("service", "logs")) == 3

    assert machine.json("service", "uninstall") == {"removed": True}
    assert not (machine.is_running() or Path(installed["file"]).exists())
    assert not any(job["enabled"] for job in machine.state["jobs"].values())
    assert len(machine.view("runs")) == 2 and (machine.path / "config.toml").exists()
    assert machine.json("service", "uninstall") == {"removed": False}
    assert "run `autoloop service install`" in machine.refused("service", "start")


@EVERY_SYSTEM
def test_install_mends_a_broken_one_whatever_the_umask(machine):
    machine.configure_stub()
    first = machine.json("service", "install")
    file = Path(first["file"])
    good = file.read_bytes()
    write(file, "ruined", 0o666)
    (machine.path / "service.json").write_text("{")
    machine.set(jobs={name: job | {"disabled": True} for name, job in machine.state["jobs"].items()})
    assert "service install" in machine.findings(code=1)["service"]["fix"]
    machine.command = ["sh", "-c", 'umask 0; exec "$@"', "-", *machine.command]
    second = machine.json("service", "install")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (good, 0o644)
    assert [process.pid for process in machine.processes()] == [second["pid"]] != [first["pid"]]


@EVERY_SYSTEM
def test_install_fails_with_the_cause_where_the_daemon_cannot_start(machine):

    machine.set(code_page="cp932")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        machine.configure_stub(tables=f"[http]\nport = {taken.getsockname()[1]}")
        failure = machine.run("service", "install", code=1)
        assert "cannot be had" in machine.findings(code=1)["http"]["text"]
    assert "the daemon could not start: cannot listen" in failure.stderr and not failure.stdout
    assert machine.json("service", "start")["running"]


def test_at_a_login_a_taken_port_stops_only_the_listener(machine):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        machine.configure_stub(tables=f"[http]\nport = {taken.getsockname()[1]}")
        assert "cannot listen" in machine.run("serve", "--detach", code=1).stderr
        assert not machine.view("status")["daemon"]["running"]
        machine.start(arguments=("--service", machine.path))
        assert "cannot listen" in machine.card("notice")["text"]
        machine.emit()
        machine.ended_runs(1)
        assert not machine.view("status")["daemon"]["listening"]


@EVERY_SYSTEM
def test_without_a_manager_nothing_is_written_and_the_fallback_is_named(machine):
    machine.set(absent=True)
    failure = machine.run("service", "install", "--keep", "KEY", code=1, env={"KEY": "a-secret"})
    assert "`autoloop serve --detach`" in failure.stderr
    assert not [path for path in machine.user.rglob("*") if path.is_file()]
    assert "Nothing runs until `autoloop serve --detach`" in machine.run("status").stdout


def test_status_asks_the_manager_only_while_the_daemon_is_down(machine):
    machine.configure_stub()
    assert "Nothing runs until `autoloop service install`" in machine.run("status").stdout
    machine.start()
    machine.set(calls=[])
    machine.run("status")
    assert machine.state["calls"] == []


@pytest.mark.parametrize(
    "edit",
    [{"file": 1}, {"python": None}, {"variables": []}, {"variables": {"A": 1}}, {"variables": {"A=B": "c"}}],
)
def test_a_record_that_was_edited_by_hand_is_named(machine, edit):
    record = {"file": sys.executable, "python": sys.executable, "variables": {}, "applied": False}
    write(machine.path / "service.json", json.dumps(record | edit))
    assert "service.json is damaged; run `autoloop service install`" in machine.refused("service", "start")


def test_a_name_that_no_variable_can_have_is_named(machine):
    write(machine.path / "service.env", "'A=B'=c")
    machine.run("serve", "--service", machine.path, code=2)
    assert "service.env cannot be read near line 1" in machine.run("service", "logs").stdout


def test_a_plain_file_in_place_of_the_wake_up_pipe_is_no_daemon(machine):
    machine.configure_stub()
    write(machine.path / "wake", "")
    assert not machine.is_running()
    machine.start()
    assert (machine.path / "wake").is_fifo()


def test_a_detached_daemon_is_stopped_through_the_database(machine):
    machine.configure_stub()
    try:
        assert "Nothing restarts it" in machine.run("serve", "--detach").stdout
        assert machine.is_running()
        assert "already running" in machine.run("serve", "--detach", code=1).stderr
    finally:
        machine.run("service", "stop")
    assert not machine.is_running() and "as a command asked" in machine.run("service", "logs").stdout
    # The request does not outlive the daemon that it was for.
    machine.emit()
    machine.start()
    assert machine.ended_runs(1)[0]["outcome"] == "done"


@pytest.mark.parametrize("system", ["windows"])
def test_windows_is_stopped_gently_and_its_watchdog_does_not_undo_that(machine):
    machine.configure_stub()
    machine.run("service", "install")
    machine.run("service", "stop")
    assert [job["enabled"] for job in machine.state["jobs"].values()] == [False]
    assert not [call for call in machine.state["calls"] if "/End" in call]
    assert machine.json("log")[-1]["fact"]["topic"] == "stopped"


def test_install_takes_over_from_a_foreground_daemon_and_a_second_home_gets_its_own(machine):
    machine.configure_stub()
    machine.start()
    machine.set(refuses_linger=True)
    first = machine.json("service", "install", "--linger")
    assert machine.daemon.wait(30) == 0 and "sudo loginctl" in first["warnings"][0]
    machine.set(refuses_linger=False)
    del machine.env["AUTOLOOP_HOME"]
    second = machine.json("service", "install", "--linger")
    assert first["name"] != second["name"] == "autoloop" and machine.state["lingers"]
    machine.run("service", "uninstall")
    assert [process.pid for process in machine.processes()] == [first["pid"]]


def test_a_variable_that_the_service_lacks_is_named_and_can_be_kept(machine):
    machine.configure_stub(tables=HTTP)
    token = machine.env["ALERTS_TOKEN"] = "a 'hard' \\ $token # x"
    (warning,) = machine.json("service", "install")["warnings"]
    assert "ALERTS_TOKEN, for sources.alerts; run `autoloop service install --keep ALERTS_TOKEN`" in warning
    assert "--keep ALERTS_TOKEN" in machine.findings(code=1)["secret env:ALERTS_TOKEN"]["fix"]

    (machine.path / "service.env").write_bytes("# mine\r\nALERTS_TOKEN=old\r\nOTHER=値\r\n".encode("utf-16"))
    installed = machine.json("service", "install", "--keep", "ALERTS_TOKEN")
    assert installed["warnings"] == [] and "hard" not in Path(installed["file"]).read_text("utf-8")
    kept = machine.path / "service.env"
    assert kept.read_text("utf-8").startswith("# mine\nOTHER=値\n") and kept.stat().st_mode & 0o777 == 0o600
    assert machine.post({"type": "job"}, token=token)[0] == 202
    machine.findings(code=0)

    kept.write_text("a-bare-secret\n")
    refusal = machine.refused("service", "restart")
    assert "NAME=value" in refusal and "bare" not in refusal and machine.is_running()


def test_the_unit_alone_finds_an_agent_and_its_interpreter(machine):
    """And doctor looks where the service does, not where the shell does."""
    shell = private_agent(machine) | {"AUTOLOOP_HOME": os.path.relpath(machine.path, machine.root)}
    argv, env = read_unit(machine.run("service", "install", "--dry-run", env=shell).stdout)
    assert env["AUTOLOOP_HOME"] == argv[-1] == str(machine.path)
    machine.daemon = subprocess.Popen(argv, env=env, cwd="/")
    machine.emit()
    assert machine.ended_runs(1)[0]["outcome"] == "done"
    assert machine.findings(code=0)["agent own"]["state"] == "ok"

    machine.run("service", "install")
    for _ in ("running", "stopped"):
        found = machine.findings(code=1, env=shell)["agent own"]
        assert "`own-agent` is not on" in found["text"] and "service install" in found["fix"]
        machine.run("service", "stop")
    (machine.user / "private bin/own-agent").rename(machine.bin / "own-agent")
    assert "needs `own-interpreter`" in machine.findings(code=1, env=shell)["agent own"]["text"]


@pytest.mark.parametrize("older", [{"version": "0.0.9"}, {"installed": 1}])
def test_a_daemon_from_before_an_upgrade_is_noticed(machine, older):
    machine.configure_stub()
    machine.run("service", "install")
    assert not machine.json("status")["daemon"]["outdated"]
    (daemon,) = machine.processes()
    with Log(machine.path / "autoloop.db") as log, log.writing():
        # Held still, it cannot write its own mark again.
        daemon.suspend()
        log.set_mark("daemon", log.mark("daemon") | older)
    try:
        assert "`autoloop service restart`" in machine.run("status").stdout
        assert "before this version" in machine.findings()["daemon"]["text"]
    finally:
        daemon.resume()
    machine.run("service", "restart")
    assert not machine.json("status")["daemon"]["outdated"]


def test_a_run_may_not_touch_the_service_or_the_secrets(machine):
    for command in ("service install", "service stop", "service restart", "secret set a", "serve --detach"):
        assert "a run may not use it" in machine.refused(*command.split(), env={"AUTOLOOP_RUN": "r1"})
    assert machine.state["calls"] == []
