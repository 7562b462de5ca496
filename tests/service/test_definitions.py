"""What is handed to each manager, and the real programs that can judge it here."""

import json
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from autoloop_core.host.service import variables
from autoloop_core.model.errors import BadInput
from autoloop_core.system.home import Home
from autoloop_core.system.service.manager import Service
from autoloop_core.system.service.systemd import Systemd
from autoloop_core.system.service.task_scheduler import TaskScheduler
from tests.support.fake_managers import TASK, read_task, read_unit
from tests.support.home import wait_for
from tests.support.real_agents import write

ROOT = Path(__file__).parents[2]
ACTIONLINT = Path(os.environ.get("AUTOLOOP_TEST_SERVICE") or ROOT / ".service") / "bin/actionlint"


def verdict(tmp_path, text):
    if not (program := shutil.which("systemd-analyze")):
        pytest.skip("install systemd-analyze; .ci/install-service does so")
    argv = [program, "--user", "verify", "--recursive-errors=no", write(tmp_path / "autoloop.service", text)]
    env = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"}
    return subprocess.run(argv, env=env, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize("folder", ["测试 の & 100%h", "o'brien", 'a"b\\c', "${HOME} $$"])
def test_systemd_reads_the_unit_as_it_was_meant(tmp_path, folder):
    python = write(tmp_path / folder / "python", "", 0o755)
    service = Service(Home.at(tmp_path / folder), {"PATH": f"/{folder}"}, str(python))
    unit = Systemd(service).definition()
    done = verdict(tmp_path, unit)
    assert done.returncode == 0, done.stderr[-2000:]
    assert f"Environment: PATH=/{folder}\n" in done.stdout
    argv, _ = read_unit(unit)
    assert argv[-7:] == [str(python), *service.arguments]
    assert verdict(tmp_path, unit.replace("on-failure", "on-failur")).returncode == 1


def test_a_dry_run_prints_only_the_definition_and_no_secret(machine):
    machine.configure(
        'agent = "claude"\n[loops]\nenv = { A = "env:ALERTS_TOKEN", B = "env:AWS_PROFILE", C = "env:TZ" }'
    )
    carried = {"HTTP_PROXY": "http://127.0.0.1:9", "SSL_CERT_FILE": "/ca.pem", "CLAUDE_CONFIG_DIR": "/own"}
    secret = {
        "HTTPS_PROXY": "http://me:canary@127.0.0.1:9",
        "ANTHROPIC_API_KEY": "canary",
        "ANTHROPIC_CUSTOM_HEADERS": "X-Key: canary",
        "ANTHROPIC_BASE_URL": "http://127.0.0.1:9/?key=canary",
        "ALERTS_TOKEN": "canary",
        "AWS_PROFILE": "canary",
        "TZ": "canary",
    }
    env = carried | secret | {"UNRELATED": "canary", "PATH": f".:{machine.env['PATH']}"}
    shown = {
        system: machine.run("service", "install", "--dry-run", "--os", system, env=env)
        for system in ("linux", "MacOS", "windows")
    }
    for done in shown.values():
        assert "canary" not in done.stdout + done.stderr
        assert {line.split()[5].rstrip(",") for line in done.stderr.splitlines()} == secret.keys()
    job = plistlib.loads(shown["MacOS"].stdout.encode())
    assert (job["ProgramArguments"], job["EnvironmentVariables"]) == read_unit(shown["linux"].stdout)
    assert job["EnvironmentVariables"].items() >= {**carried, "PATH": machine.env["PATH"]}.items()
    assert read_task(ElementTree.fromstring(shown["windows"].stdout))[0].endswith("pythonw.exe")
    assert machine.state["calls"] == [] and [path.name for path in machine.path.iterdir()] == ["config.toml"]
    assert "add --dry-run" in machine.refused("service", "install", "--os", "macos")


def test_a_node_version_managers_passing_link_is_followed(tmp_path, monkeypatch):
    (tmp_path / "fnm_multishells").mkdir()
    (tmp_path / "fnm_multishells/123").symlink_to(tmp_path / "v22")
    monkeypatch.setenv("PATH", str(tmp_path / "fnm_multishells/123/bin"))
    assert variables.carried(Home.at(tmp_path))["PATH"] == str(tmp_path / "v22/bin")


def test_a_windows_path_survives_and_the_task_never_times_out(monkeypatch):
    monkeypatch.setenv("USERNAME", "测试 用户 & co")
    monkeypatch.setenv("USERDOMAIN", "PC")
    profile = r"C:\Users\测试 用户 & co"
    data = Path(rf"{profile}\100%\autoloop")
    service = Service(Home(data, data / "config.toml"), {}, rf"{profile}\venv\Scripts\python.exe")
    task = ElementTree.fromstring(TaskScheduler(service).definition())
    argv = read_task(task)
    assert (argv[0], argv[-1]) == (rf"{profile}\venv\Scripts\pythonw.exe", str(data))
    for place, value in {
        "Triggers/LogonTrigger/UserId": "PC\\测试 用户 & co",
        "Triggers/TimeTrigger/Repetition/Interval": "PT1M",
        "Principals/Principal/RunLevel": "LeastPrivilege",
        "Settings/ExecutionTimeLimit": "PT0S",
        "Settings/StopIfGoingOnBatteries": "false",
        "Settings/DisallowStartIfOnBatteries": "false",
    }.items():
        assert task.findtext(place, None, TASK) == value
    with pytest.raises(BadInput, match="would replace %username%"):
        TaskScheduler(service._replace(python=r"C:\5%\%username%\python.exe")).definition()


def test_actionlint_accepts_the_workflow():
    if not ACTIONLINT.exists():
        pytest.skip(f"there is no {ACTIONLINT}; run .ci/install-service")
    workflow = (ROOT / ".github/workflows/ci.yml").read_text("utf-8")
    for text, code in ((workflow, 0), (workflow.replace("matrix.python", "matrix.pyton"), 1)):
        done = subprocess.run([ACTIONLINT, "-"], input=text, capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stdout


def test_the_workflows_service_script_passes_against_the_fake(machine):
    argv, env = [sys.executable, ROOT / ".ci/real_service.py"], machine.env | {"TMPDIR": str(machine.root)}
    with subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, text=True) as script:
        assert script.stdout.readline() == "killed the daemon\n"
        wait_for(lambda: not machine.processes())
        # What systemd would do by itself.
        (unit,) = machine.state["jobs"]
        subprocess.run([machine.bin / "systemctl", "--user", "restart", unit], check=True)
        assert sum("serving" in line for line in json.load(script.stdout)) == 4
    assert script.returncode == 0
