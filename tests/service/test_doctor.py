import json
import shutil
import socket
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from autoloop_core.actions.chat import pairing
from autoloop_core.actions.keeping import open_log
from autoloop_core.system.home import Home
from autoloop_core.work.doctor.privacy import Scrubber
from autoloop_plugins.agent_cli.codex import toml
from tests.support.fake_github import FakeGitHub
from tests.support.fake_gitlab import FakeGitLab
from tests.support.mock_model import MockModel
from tests.support.plugins import provide
from tests.support.real_agents import AGENTS, API_KEY, write


def test_before_init_it_says_what_to_do_and_makes_nothing(machine):
    shutil.rmtree(machine.path)
    assert "`autoloop init`" in machine.findings(code=1)["config"]["fix"]
    assert not machine.path.exists()


def test_each_fault_is_named_with_its_fix(machine):
    provide(
        machine, "source", "moody", "    async def probe(self, context):\n        raise SystemExit('bye')"
    )
    machine.configure_stub(
        rule='workdir = "~/gone"\nreadable = ["~/lost"]\nenv = { A = "command:false --key=hidden" }',
        tables='[sources.moody]\n[rules.timed]\nschedule = "@every 1h"\nprompt = "x"\npermissions = "full"\n'
        'check = "no-such-check"\n[sources.hook]\nuse = "http"\ntoken = "file:missing"\n[http]\nport = 0',
    )
    machine.run("status")
    machine.path.chmod(0o755)
    (machine.path / "autoloop.db").write_bytes(b"ruined" * 1000)
    found = {
        topic: f"{one['state']}: {one['text']}; {one['fix']}" for topic, one in machine.findings(1).items()
    }
    for topic, words in {
        "home": "failed: other users can read ~/autoloop; run `chmod 700`",
        "database": "restore a backup",
        "config": "there is no folder ~/gone; make it",
        "daemon": "warning: it is not running",
        "rules.work": "~/lost cannot be read",
        "rules.timed": "`no-such-check` is not on the daemon's PATH",
        "secret command:false ...": "exit code 1; run the command by hand",
        "secret file:missing": "mend it, or what sources.hook says",
        "source hook": "it lacks file:missing",
        "source moody": "failed: SystemExit: bye",
        "agent stub": "ok:",
    }.items():
        assert words in found[topic]
    shown = machine.run("doctor", code=1).stdout
    assert "Fix: make it" in shown and str(machine.user) not in shown and "hidden" not in shown
    assert not list(machine.calls_folder.iterdir())


@pytest.mark.parametrize("vendor", [FakeGitHub, FakeGitLab])
def test_a_forge_is_only_read_and_its_repositories_are_not_named(machine, vendor):
    with closing(vendor(machine.root / "forge")) as forge:

        def finding(token, *repos):
            source = forge.settings | {"token": "env:FORGE", "repos": [forge.repo, *repos]}
            machine.configure(f"sources.forge = {toml(source)}")
            return machine.findings(env={"FORGE": token})["source forge"]

        assert finding(forge.token)["state"] == "ok"
        assert finding("wrong-token")["text"] == "the forge refuses the token"
        missing = finding(forge.token, "alice/private.plans")["text"]
        assert "<repos entry 2> got 404" in missing and "alice" not in missing
        assert {method for method, _, _ in forge.requests} == {"GET"}
    assert not (machine.path / "autoloop.db").exists()


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_real_agents_login_and_sandbox_are_tested_without_a_model(machine, name):
    with closing(MockModel()) as model:
        agent = AGENTS[name](machine.user, model.url)
        machine.env |= agent.env | {"PATH": f"{machine.bin}:{agent.env['PATH']}"}
        machine.configure(f'agent = "{name}"')
        found = machine.findings(code=0)[f"agent {name}"]
        assert "has a login" in found["text"] and "sandbox starts" in found["text"]

        (key,) = (variable for variable, value in agent.env.items() if value == API_KEY)
        assert any(f"--keep {key}" in line for line in machine.json("service", "install")["warnings"])
        lacking = machine.findings(code=1)
        assert key in lacking[f"agent {name}"]["fix"] and "only this shell has" in lacking["service"]["text"]
        machine.run("service", "install", "--keep", key)
        assert API_KEY not in json.dumps(machine.findings(code=0))

        if name == "claude":
            write(machine.bin / "bwrap", "#!/bin/sh\necho 'bwrap: no permission' >&2; exit 1", 0o755)
            assert "user namespaces" in machine.findings(code=1)["agent claude"]["fix"]
        else:
            (machine.user / ".codex/config.toml").unlink()
            assert "`codex login`" in machine.findings(code=1)["agent codex"]["fix"]
        assert not model.requests


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("/home/alice/code and /mnt/alice/x", "~/code and /mnt/<user>/x"),
        (r"D:\Users\alice\x", r"D:\Users\<user>\x"),
        ("https://git.corp.test/api/v4 is down", "https://<host> is down"),
        ("Git.Corp.Test:443 and proxy.corp.test", "<host>:443 and <host>"),
        ("https://me:pw@vendor.test:8443/send?key=abc; retry", "https://vendor.test:8443; retry"),
        ("alice@corp.test at 10.1.2.3 on alices-laptop", "<email> at <host> on <host>"),
        ("key value-of-a-token", "key [secret]"),
        ("http://127.0.0.1:8737 runs 2.1.358", "http://127.0.0.1:8737 runs 2.1.358"),
    ],
)
def test_what_is_private_is_left_out(monkeypatch, text, scrubbed):
    monkeypatch.setenv("HOME", "/home/alice")
    monkeypatch.setattr(socket, "gethostname", lambda: "alices-laptop")
    env = {"USER": "alice", "HTTPS_PROXY": "proxy.corp.test:3128", "A_TOKEN": "value-of-a-token"}
    assert Scrubber('url = "https://git.corp.test"', [env]).scrub(text, str) == scrubbed


def test_a_bot_that_nobody_is_paired_with_reaches_no_one(machine):
    provide(machine, "notifier", "bot", "    converses = True\n    async def send(self, *_): ...")
    machine.configure('notify = ["bot"]')
    assert machine.findings(code=1)["notifier bot"]["fix"] == "run `autoloop pair`"
    with open_log(Home.at(machine.path)) as log, log.writing():
        pairing.new_code(log)
        pairing.pair(log, "bot:alice", "Alice")
    assert machine.findings(code=0)["notifier bot"]["state"] == "ok"


def test_a_secrets_file_fails_only_where_others_can_reach_it(machine):
    with TemporaryDirectory(dir="/tmp") as folder:
        token = write(Path(folder, "token"), "a-token")
        machine.configure(
            f'loops.env.A = "file:{token}"\nagents.spare = {{ use = "command", argv = ["gone"] }}'
        )
        found = machine.findings(code=1)
        assert found[f"secret file:{token}"]["state"] == "ok"
        assert "`gone` is not on" in found["agent spare"]["text"]
        Path(folder).chmod(0o755)
        assert "chmod 600" in machine.findings(code=1)[f"secret file:{token}"]["fix"]


def test_a_home_that_is_no_folder_is_a_finding_and_safe_to_paste(machine):
    env = {"AUTOLOOP_HOME": str(write(machine.user / "file", ""))}
    found = machine.findings(code=1, env=env)
    assert "~/file is no folder" in found["home"]["text"] and str(machine.user) not in str(found)


def test_a_config_that_others_can_replace_fails(machine):
    del machine.env["AUTOLOOP_HOME"]
    machine.run("init", "--agent", "demo")
    machine.findings(code=0)
    (machine.user / ".config/autoloop").chmod(0o777)
    assert machine.findings(code=1)["home"]["text"] == "other users can change ~/.config/autoloop"
