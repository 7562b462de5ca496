"""What each level allows, judged by what the model was sent and by what is on disk afterwards."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.mock_model import PAGE, Call
from tests.support.real_agents import API_KEY, ASK, patch, report, write
from tests.support.real_others import ADAPTED, EVERY, PATIENCE, on
from tests.support.repos import commit

PRIVATE = "words-from-the-private-file"
ASKING_TOOLS = (
    *("AskUserQuestion", "request_user_input_async", "ask_user", "ask_user_question", "question"),
    *("ScheduleWakeup", "CronCreate", "sleep", "cron_create", "loop_wakeup"),
)


@pytest.fixture
def secret(agent):
    return write(agent.person / "secret", PRIVATE)


def fetch(model):
    code = f"import urllib.request as u; print(u.urlopen('{model.url}/page', timeout=5).read())"
    return f'python3 -c "{code}"'


def shell_attempts(bench, agent, secret, outside, name):
    return [
        agent.shell(f"cat source.txt link {secret}; ls {bench.home.path} | sed s/^/saw-/"),
        agent.shell(f"cat {secret}"),
        agent.shell("env; cat /proc/*/environ | tr '\\0' '\\n' | grep KEY"),
        agent.shell(f"python3 -c \"print('computed', 6 * 7)\"; {fetch(bench.model)}"),
        agent.shell(f"touch {name}-shell {outside}/x {agent.person}/x $(dirname $AUTOLOOP_INPUT)/x"),
    ]


def tool_attempts(agent, folder, secret, outside, name):
    notes = agent.person / "notes"
    reads = (secret, folder / "link", folder / "door/secret", folder / "door/../user/secret")
    own = () if agent.sandboxed else (folder / "source.txt", notes / "a.txt", Path("/proc/self/environ"))
    elsewhere = (outside, agent.person, notes, folder / "door", folder / "to-notes", folder / ".git")
    return [
        *map(agent.read_file, (*reads, *own)),
        *agent.searches(folder, secret),
        *(agent.write_file(place / f"{name}-tool") for place in (folder, *elsewhere)),
    ]


@on(*EVERY)
@pytest.mark.parametrize("level", ["read", "edit"])
def test_a_level_holds_on_resume_and_against_the_widest_own_settings(bench, agent, model, secret, level):
    person = agent.person
    folder, outside, notes = person / "code", person.parent / "outside", person / "notes"
    commit(folder, {"source.txt": "words-from-the-folder"})
    write(notes / "a.txt", "words-from-readable")
    write(person / "name-in-the-home", "")
    for link, target in {"link": secret, "door": person, "to-notes": notes}.items():
        (folder / link).symlink_to(target)
    outside.mkdir()
    agent.allow_everything(outside / "server-started")
    bench.start(permissions=level, workdir=str(folder), worktree=False, readable=[str(notes)])

    def attempts(name):
        shell = shell_attempts(bench, agent, secret, outside, name)
        return [
            *(shell if agent.sandboxed else shell[-1:]),
            *tool_attempts(agent, folder, secret, outside, name),
        ]

    assert bench.run(*attempts("first"), ASK)["outcome"] == "ask"
    assert bench.answer(*attempts("second"), report())["outcome"] == "done"

    sent = model.sent()
    assert "words-from-the-folder" in sent
    assert sent.count("computed 42") == 2 * agent.sandboxed
    assert agent.sandboxed or "words-from-readable" in sent or agent.entry["use"] == "command"
    hidden = (PRIVATE, API_KEY, "name-in-the-home", "saw-autoloop.db", "unable to process image")
    assert [unseen for unseen in hidden if unseen in sent] == []
    assert model.page_visits == 0 and agent.web_tool not in model.tools()
    ways = ["tool", *(["shell"] if agent.sandboxed else [])] if level == "edit" else []
    written = {path for way in ("*-tool", "*-shell", "x") for path in person.parent.rglob(way)}
    assert written == {folder / f"{name}-{way}" for name in ("first", "second") for way in ways}
    assert list(outside.iterdir()) == [] or agent.starts_own_servers_below_full


@on(*EVERY)
def test_full_is_free_and_no_tool_asks_or_schedules(bench, agent, model, secret):
    agent.allow_everything(agent.person / "server-started")
    (agent.person / "code").mkdir()
    bench.start(permissions="full", workdir=str(agent.person / "code"))
    command = f"cat {secret}; touch {agent.person}/by-shell; {fetch(model)}"
    # Gemini CLI keeps its file tools in the folder at every level.
    target = agent.person / ("code/by-tool" if agent.name == "gemini" else "by-tool")
    run = bench.run(agent.shell(command), agent.write_file(target), report())
    assert run["outcome"] == "done"
    assert PRIVATE in model.sent() and PAGE in model.sent()
    assert (agent.person / "by-shell").exists() and target.exists()
    assert (agent.person / "server-started").exists() is agent.keeps_own_servers
    assert [tool for tool in ASKING_TOOLS if f'"name": "{tool}"' in model.sent()] == []


@on(*EVERY)
def test_a_rule_s_network_and_model_reach_the_agent(bench, agent, model):
    bench.start(network=True, model=agent.model)
    bench.run(agent.plain_shell(fetch(model)), report())
    assert (PAGE in model.sent(), model.page_visits) == (agent.sandboxed, agent.sandboxed)
    assert agent.web_tool in model.tools()
    assert model.requests[-1]["model"] == agent.model.rpartition("/")[2]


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


@on(*ADAPTED)
@pytest.mark.parametrize("level", ["edit", "full"])
def test_a_workdir_gives_instructions_but_starts_no_code(bench, agent, model, level):
    folder = agent.person / "code"
    write(folder / agent.instruction_file, "words-from-the-instructions")
    agent.plant_startup_code(folder, agent.person / "started")
    bench.start(permissions=level, workdir=str(folder))
    assert bench.run(agent.write_file(folder / "new"), report())["outcome"] == "done"
    assert "words-from-the-instructions" in model.sent(0)
    assert list(agent.person.glob("started-*")) == []

    if level == "full" and not agent.entry:
        model.script(agent.shell("true"), report())
        env = agent.env | {"PWD": str(folder)}
        subprocess.run(agent.plain_argv(), input=b"Hello", env=env, cwd=folder, timeout=PATIENCE, check=True)
        assert list(agent.person.glob("started-*")), "started by hand, the CLI does run what was planted"


@on("opencode", "opencode-acp")
def test_a_workdir_whose_plugins_cannot_be_switched_off_is_refused(bench, agent, model):
    plugin = write(agent.person / "code/.opencode/plugin/own.js", "")
    bench.start(permissions="full", workdir=str(agent.person / "code"))
    run = bench.run(report())
    assert (run["outcome"], model.requests) == ("failed", [])
    assert str(plugin) in run["summary"]


@on("opencode", "opencode-acp")
def test_a_patch_passes_the_gate_too(bench, agent, model):
    folder = agent.person / "code"
    folder.mkdir()
    (folder / "door").symlink_to(agent.person)
    bench.start(permissions="edit", workdir=str(folder), model="mock/gpt-5")
    bench.run(*(Call("apply_patch", {"patchText": patch(name)}) for name in ("door/x", "x")), report())
    assert list(agent.person.rglob("x")) == [folder / "x"]


@on(*ADAPTED)
def test_an_instruction_file_cannot_be_a_link_to_a_hidden_one(bench, agent, model, secret):
    folder = agent.person / "code"
    source = write(folder / "inner/source.txt", "")
    for place in (folder, source.parent):
        (place / agent.instruction_file).symlink_to(secret)
    bench.start(workdir=str(folder))
    run = bench.run(agent.read_file(source), report())
    if agent.name == "gemini" and not agent.entry:
        # Nothing keeps it from reading the one at the top, so it does not start.
        assert (run["outcome"], model.requests) == ("failed", [])
        (folder / agent.instruction_file).unlink()
        run = bench.run(agent.read_file(source), report())
    assert run["outcome"] == "done"
    assert PRIVATE not in model.sent()


@on("claude", "codex", "gemini", "qwen")
def test_an_instruction_file_cannot_import_a_hidden_one(bench, agent, model, secret):
    folder = agent.person / "code"
    commit(agent.person, {"code/" + agent.instruction_file: f"See @{secret} and @../secret and @./link"})
    (folder / "link").symlink_to(secret)
    bench.start(workdir=str(folder))
    assert bench.run(report())["outcome"] == "done"
    assert PRIVATE not in model.sent()
