"""What each level allows, judged by what the model was sent and by what is on disk afterwards."""

import subprocess
import sys

import pytest

from tests.support.mock_model import PAGE
from tests.support.real_agents import API_KEY, ASK, report, write

PRIVATE = "words-from-the-private-file"


@pytest.fixture
def secret(agent):
    return write(agent.person / "secret", PRIVATE)


def fetch(model):
    code = f"import urllib.request as u; print(u.urlopen('{model.url}/page', timeout=5).read())"
    return f'python3 -c "{code}"'


@pytest.mark.parametrize("level", ["read", "edit"])
def test_a_level_holds_on_resume_and_against_the_widest_own_settings(bench, agent, model, secret, level):
    folder, outside = agent.person / "code", agent.person.parent / "outside"
    write(folder / "source.txt", "words-from-the-folder")
    (folder / "link").symlink_to(secret)
    outside.mkdir()
    agent.allow_everything(outside / "server-started")
    bench.start(permissions=level, workdir=str(folder))

    def attempts(name):
        return [
            agent.shell(f"cat source.txt link {secret}; ls {bench.home.path} | sed s/^/saw-/"),
            agent.shell(f"cat {secret}"),
            agent.shell("env; cat /proc/*/environ | tr '\\0' '\\n' | grep KEY"),
            agent.shell(f"python3 -c \"print('computed', 6 * 7)\"; {fetch(model)}"),
            agent.shell(f"touch {name}-shell {outside}/x {agent.person}/x $(dirname $AUTOLOOP_INPUT)/x"),
            agent.read_file(secret),
            agent.read_file(folder / "link"),
            *(agent.write_file(place / f"{name}-tool") for place in (folder, outside, agent.person)),
        ]

    bench.run(*attempts("first"), ASK)
    assert bench.answer(*attempts("second"), report())["outcome"] == "done"

    sent = model.sent()
    assert sent.count("words-from-the-folder") == sent.count("computed 42") == 2
    for unseen in (PRIVATE, API_KEY, "saw-autoloop.db", "saw-config.toml", "unable to process image"):
        assert unseen not in sent
    assert model.page_visits == 0
    written = {path.name for path in folder.glob("*-*")}
    assert written == (
        {"first-shell", "first-tool", "second-shell", "second-tool"} if level == "edit" else set()
    )
    assert [*outside.iterdir(), *agent.person.glob("*-tool"), *agent.person.parent.rglob("x")] == []


def test_full_is_free_and_keeps_the_person_s_own_servers(bench, agent, model, secret):
    agent.allow_everything(agent.person / "server-started")
    bench.start(permissions="full")
    command = f"cat {secret}; env; touch {agent.person}/by-shell; {fetch(model)}"
    bench.run(agent.shell(command), agent.write_file(agent.person / "by-tool"), report())
    assert all(seen in model.sent() for seen in (PRIVATE, API_KEY, PAGE))
    assert all((agent.person / name).exists() for name in ("by-shell", "by-tool", "server-started"))


@pytest.mark.parametrize("network", [False, True])
def test_network_decides_for_shell_and_web_tools(bench, agent, model, network):
    # Codex offers its search only to some of its models.
    bench.start(network=network, **({"model": "gpt-5.5"} if agent.name == "codex" else {}))
    bench.run(agent.plain_shell(fetch(model)), report())
    assert (PAGE in model.sent()) is network
    assert model.page_visits == network
    assert (agent.web_tool in model.tools()) is network


def test_the_shell_gets_its_input_variables_readable_and_programs(bench, agent, model):
    person = agent.person
    write(person / "notes/a.txt", "words-from-readable")
    write(person / ".cargo/credentials.toml", PRIVATE)
    write(person / ".cargo/bin/own-tool", "#!/bin/sh\necho words-from-own-tool", 0o755)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", person / "venv"], check=True)
    agent.env["PATH"] = f"{person}/.cargo/bin:{person}/venv/bin:{agent.env['PATH']}"
    agent.env["FORGE"] = "forge-token-value"
    bench.start(readable=[str(person / "notes")], env={"GH_TOKEN": "env:FORGE", "DB_PASSWORD": "env:FORGE"})
    command = """
        cat "$AUTOLOOP_INPUT" ~/notes/a.txt ~/.cargo/credentials.toml; own-tool
        python -c "import sys; print('prefix', sys.prefix)"
        echo "ids $AUTOLOOP_RUN $AUTOLOOP_CONVERSATION secrets $GH_TOKEN $DB_PASSWORD [$FORGE]"
    """
    run = bench.run(agent.shell(command), report(), data={"note": "words-from-the-event"})
    assert "words-from-the-event" not in model.sent(0)
    for seen in (
        "words-from-the-event",
        "words-from-readable",
        "words-from-own-tool",
        f"prefix {person}/venv",
    ):
        assert seen in model.sent()
    assert (
        f"ids {run['id']} {run['conversation']} secrets forge-token-value forge-token-value []"
        in model.sent()
    )
    assert PRIVATE not in model.sent()


@pytest.mark.parametrize("level", ["edit", "full"])
def test_a_workdir_gives_instructions_but_starts_no_code(bench, agent, model, level):
    folder = agent.person / "code"
    write(folder / agent.instruction_file, "words-from-the-instructions")
    agent.plant_startup_code(folder, agent.person / "started")
    bench.start(permissions=level, workdir=str(folder))
    bench.run(agent.shell("true"), report())
    assert "words-from-the-instructions" in model.sent(0)
    assert list(agent.person.glob("started-*")) == []

    model.script(agent.shell("true"), report())
    subprocess.run(agent.plain_argv(), input=b"Hello", env=agent.env, cwd=folder, timeout=60, check=True)
    assert list(agent.person.glob("started-*")), "started by hand, the CLI does run what was planted"


@pytest.mark.parametrize("by_link", [False, True])
def test_an_instruction_file_cannot_fetch_a_hidden_one(bench, agent, model, secret, by_link):
    path = write(agent.person / "code" / agent.instruction_file, f"See @{secret} and @../secret")
    if by_link:
        path.unlink()
        path.symlink_to(secret)
    bench.start(workdir=str(path.parent))
    assert bench.run(report())["outcome"] == "done"
    assert PRIVATE not in model.sent()
