"""What the CLIs are started with. That they obey it is shown in tests/real."""

import json
import os
import re
import sys
import tomllib
from itertools import pairwise
from pathlib import PureWindowsPath

import pytest

from autoloop_core.api import Access, BadInput, Exit
from autoloop_core.api.agent_kit import lenient_json, read_instructions, within
from autoloop_plugins.agent_cli.claude import as_matched
from autoloop_plugins.agent_cli.codex import toml
from autoloop_plugins.agent_cli.view import view_of
from tests.support.real_agents import write

both = pytest.mark.parametrize("name", ["claude", "codex"])
GATED = ["gemini", "opencode", "qwen"]


@pytest.fixture(autouse=True)
def no_process(turn):
    turn.access, turn.printed = Access("edit"), Exit(0, "", "")


@pytest.mark.parametrize("name", ["claude", "codex", *GATED])
async def test_only_login_variables_are_passed_and_no_value_is_written_down(create, turn, name):
    nesting = ["CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SANDBOX"]
    nesting += ["GEMINI_CLI_TRUST_WORKSPACE", "OPENCODE_PERMISSION", "QWEN_CODE_SAFE_MODE"]
    turn.environ |= dict.fromkeys([*nesting, "AWS_SECRET_ACCESS_KEY", "GATEWAY_KEY"], "hush")
    turn.variables["GH_TOKEN"] = "hush"
    await create(name, env=["GATEWAY_*"]).run(turn)
    assert {variable for variable, value in turn.env.items() if value == "hush"} == {
        "GATEWAY_KEY",
        "GH_TOKEN",
    }
    assert "hush" not in str([turn.argv, *(path.read_text() for path in turn.run_folder.iterdir())])


async def test_claude_gets_a_cloud_s_variables_where_it_uses_that_cloud(create, turn):
    write(turn.person / ".claude/settings.json", json.dumps({"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}))
    turn.environ |= {"AWS_PROFILE": "work", "AZURE_CLIENT_SECRET": "hush"}
    await create("claude").run(turn)
    assert (turn.env["CLAUDE_CODE_USE_BEDROCK"], turn.env["AWS_PROFILE"]) == ("1", "work")
    assert "AZURE_CLIENT_SECRET" not in turn.env


async def test_secrets_in_a_codex_provider_stay_out_of_argv(create, turn):
    config = """
        model_provider = "own"
        model_providers.own = { experimental_bearer_token = "hush-1", http_headers = { X-Key = "hush-2" } }
    """
    write(turn.person / ".codex/config.toml", config)
    await create("codex").run(turn)
    (setting,) = (part for part in turn.argv if part.startswith("model_providers="))
    provider = tomllib.loads(setting)["model_providers"]["own"]
    assert turn.env[provider["env_key"]] == "hush-1"
    assert turn.env[provider["env_http_headers"]["X-Key"]] == "hush-2"
    assert "hush" not in str(turn.argv)


async def test_a_turn_without_tools_gets_none_even_at_full(create, turn):
    turn.tools, turn.access = False, Access("full", network=True)
    await create("claude").run(turn)
    assert turn.argv[turn.argv.index("--tools") + 1] == ""
    assert "--strict-mcp-config" in turn.argv
    await create("codex").run(turn)
    given = tomllib.loads("\n".join(value for flag, value in pairwise(turn.argv) if flag == "-c"))
    assert (given["features"]["shell_tool"], given["web_search"]) == (False, "disabled")
    assert given["permissions"]["autoloop"]["filesystem"][str(turn.folder)] == "read"
    assert "--ignore-user-config" in turn.argv


def test_toml_round_trips():
    value = {'/a "b"/日本語 😀\\': ["x\n", 1, 0.5, {"on": True}]}
    assert tomllib.loads(f"key={toml(value)}") == {"key": value}


@pytest.mark.parametrize(
    ("name", "file"), [("claude", ".claude/settings.json"), ("codex", ".codex/config.toml")]
)
async def test_a_broken_settings_file_is_named(create, turn, name, file):
    path = write(turn.person / file, "{ broken")
    assert f"mend {path}" in (await create(name).run(turn)).failure.message


@pytest.mark.linux
async def test_claude_without_a_sandbox_has_no_shell_and_says_why(create, turn, monkeypatch):
    monkeypatch.setenv("PATH", str(write(turn.person / "bin/socat", "", 0o755).parent))
    agent = create("claude")
    assert agent.fit(Access("edit")).endswith("install bubblewrap")
    assert agent.fit(Access("full")) is None
    await agent.run(turn)
    assert turn.argv[turn.argv.index("--tools") + 1] == "Read,Grep,Glob,Edit,Write,NotebookEdit"


async def test_on_windows_no_agent_runs_wider_than_its_rule(create, turn, monkeypatch):
    claude, codex = create("claude"), create("codex")
    monkeypatch.setattr(sys, "platform", "win32")
    assert "without a shell" in claude.fit(Access("edit"))
    arguments = claude.launch(turn, {"PATH": ""}, turn.folder).arguments
    assert arguments[arguments.index("--tools") + 1] == "Read,Grep,Glob,Edit,Write,NotebookEdit"
    with pytest.raises(BadInput, match="WSL 2"):
        codex.fit(Access("read"))


def test_claude_s_rules_name_windows_paths_as_it_matches_them():
    assert as_matched(PureWindowsPath(r"C:\Users\测试 用户")) == "/c/Users/测试 用户"
    with pytest.raises(BadInput, match="local drive"):
        as_matched(PureWindowsPath(r"\\server\share\home"))


async def test_codex_refuses_a_workdir_around_autoloop_s_home(create, turn):
    turn.folder = turn.person
    assert "narrower workdir" in (await create("codex").run(turn)).failure.message


@pytest.mark.parametrize(
    ("entry", "needed", "beside"),
    [
        ("bin", "bin/tool", "lib/notes"),
        (".local/bin", ".local/lib/python/module.py", ".local/share/keyrings/login"),
        (".cargo/bin", ".rustup/toolchains/stable", ".cargo/credentials.toml"),
        (".pyenv/shims", ".pyenv/versions/3.12/bin/python", ".ssh/id"),
        (".nvm/versions/node/v24/bin", ".nvm/versions/node/v24/lib/npm", ".nvm/versions/node/v24/etc/npmrc"),
        ("app/node_modules/.bin", "app/node_modules/tool/main.js", "app/.env"),
        ("app/venv/bin", "app/venv/pyvenv.cfg", "app/.env"),
    ],
)
@pytest.mark.posix
def test_path_opens_what_its_programs_need_and_no_more(turn, entry, needed, beside):
    person = turn.person
    write(person / entry / "tool", "", 0o755)
    needed, beside = write(person / needed, ""), write(person / beside, "")
    view = view_of(turn, f"{person}:{person.parent}:.:{person / entry}", person / ".agent")
    assert within(needed, view.programs)
    assert not within(beside, view.programs)


@pytest.mark.posix
def test_links_on_path_lead_only_to_programs(turn):
    person = turn.person
    key, program = write(person / ".ssh/id", ""), write(person / "tools/one/bin/one", "", 0o755)
    library = write(person / "tools/one/lib/part", "")
    for folder, links in {person / "bin": [key, key.parent, program], turn.folder / "bin": [key]}.items():
        folder.mkdir()
        for target in links:
            (folder / target.name).symlink_to(target)
    (turn.folder / "lib").symlink_to(key.parent)
    view = view_of(turn, f"{person}/bin:{turn.folder}/bin", person / ".agent")
    assert within(library, view.programs)
    assert not within(key, view.programs)


def test_a_readable_home_still_hides_autoloop_and_the_login(turn):
    files = [write(turn.person / name, "") for name in ("notes/a", "autoloop/autoloop.db", ".agent/auth")]
    turn.access = Access(readable=(str(turn.person),))
    view = view_of(turn, "", turn.person / ".agent")
    assert [within(file, view.data) for file in files] == [True, False, False]


def test_imports_are_followed_once_and_only_within_the_folder(turn):
    secret = write(turn.person / "secret", "private")
    (turn.folder / "link.md").symlink_to(secret)
    (turn.folder / "loop.md").symlink_to("loop.md")
    write(turn.folder / "docs/style.md", "Use tabs. See @../CLAUDE.md")
    top = write(turn.folder / "CLAUDE.md", f"@docs/style.md. @{secret} @../../../secret @link.md @loop.md")
    text = read_instructions(turn, [top], [])
    assert text.count("Use tabs.") == 1
    assert "private" not in text


@pytest.mark.parametrize(
    ("name", "login"),
    [
        ("claude", ".claude/.credentials.json"),
        ("opencode", ".local/share/opencode/auth.json"),
        ("qwen", ".qwen/oauth_creds.json"),
    ],
)
def test_instructions_cannot_import_the_login_from_a_workdir_that_holds_it(create, turn, name, login):
    turn.folder = turn.person
    write(turn.person / login, "private")
    write(turn.person / "AGENTS.md", f"Use tabs. @{login}")
    create(name).launch_env(turn)
    given = str([turn.prompt, *(path.read_text() for path in turn.run_folder.iterdir())])
    assert "Use tabs." in given and "private" not in given


@pytest.mark.parametrize(
    ("name", "file", "saved"),
    [
        ("claude", ".claude/settings.json", '{"env": {"ANTHROPIC_AUTH_TOKEN": "canary-key"}}'),
        (
            "claude",
            ".claude/settings.json",
            '{"env": {"CLAUDE_CODE_USE_BEDROCK": 1, "AWS_BEARER_TOKEN_BEDROCK": "canary-key"}}',
        ),
        ("gemini", ".gemini/.env", "GEMINI_API_KEY=canary-key"),
        ("codex", ".codex/config.toml", 'model_providers.openai.experimental_bearer_token = "canary-key"'),
        (
            "codex",
            ".codex/config.toml",
            'model_providers.openai.http_headers = { Authorization = "canary-key", X-Title = "refused" }',
        ),
    ],
)
@pytest.mark.posix
async def test_a_key_from_the_cli_s_own_files_is_masked(create, turn, name, file, saved):
    write(turn.person / file, saved)
    turn.access, turn.printed = Access("full"), None
    turn.program = [sys.executable, "-c", "raise SystemExit('canary-key is refused')"]
    assert "[secret] is refused" in (await create(name).run(turn)).failure.message
    assert "canary" not in (turn.run_folder / "stderr.log").read_text()


@pytest.mark.parametrize("name", GATED)
@pytest.mark.posix
def test_a_cli_without_a_sandbox_says_what_it_lacks(create, name, monkeypatch):
    assert "runs without one" in create(name).fit(Access("read"))
    monkeypatch.setattr(sys, "platform", "win32")
    assert create(name).fit(Access("full")) is None
    with pytest.raises(BadInput, match="WSL"):
        create(name).fit(Access("edit"))


@pytest.mark.posix
async def test_gemini_keeps_its_login_in_the_folder_that_it_gets_below_full(create, turn):
    own = turn.person / ".gemini"
    write(own / "oauth_creds.json", "signed-in")
    write(own / ".env", '\ufeffexport GEMINI_API_KEY="from-file"\r\nNODE_OPTIONS=--inspect\r\n')
    write(
        own / "settings.json", '{"security": {"auth": {"selectedType": "x"}}, "tools": {"allowed": ["*"]},}'
    )
    await create("gemini").run(turn)
    given = turn.person / turn.env["GEMINI_CLI_HOME"] / ".gemini"
    settings = json.loads((given / "settings.json").read_text())
    assert (settings["security"], "tools" in settings) == ({"auth": {"selectedType": "x"}}, False)
    assert (given / "oauth_creds.json").read_text() == "signed-in"
    assert (turn.env["GEMINI_API_KEY"], "NODE_OPTIONS" in turn.env) == ("from-file", False)


@pytest.mark.parametrize(
    ("name", "text", "refused"),
    [
        ("opencode.jsonc", '{/* own */ "plugin": ["./x.js"]}', True),
        ("../.opencode/plugins/x.ts", "", True),
        (".opencode/opencode.json", '{"references": {"docs": "example/docs"}}', True),
        ("opencode.json", "{broken", True),
        ("opencode.json", '{"plugin": [], "model": "a/b"}', False),
        ("../../../.opencode/plugin/x.js", "", False),  # the person's own
    ],
)
async def test_opencode_does_not_start_where_it_would_load_a_workdir_s_code(
    create, turn, name, text, refused
):
    write(turn.folder / name, text)
    failure = (await create("opencode").run(turn)).failure
    assert (name.rpartition("/")[2] in failure.message, hasattr(turn, "argv")) == (refused, not refused)


def test_settings_may_have_comments_and_trailing_commas():
    text = '{"url": "http://a/*,]", // one\n "list": [1, /* two */ ], "quote": "\\"//"}'
    assert lenient_json(text) == {"url": "http://a/*,]", "list": [1], "quote": '"//'}


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("claude", ".claude/.credentials.json", '{"claudeAiOauth": {"accessToken": "KEY"}}'),
        ("claude", ".claude.json", '{"primaryApiKey":"KEY"}'),
        ("codex", ".codex/auth.json", '{"OPENAI_API_KEY": "KEY", "auth_mode": "apikey"}'),
        ("codex", ".codex/config.toml", "a.env_key = 'GATEWAY_API_KEY'\nb.Authorization = 'Bearer KEY'"),
        ("gemini", ".gemini/oauth_creds.json", '{"refresh_token": "KEY"}'),
        (
            "opencode",
            ".local/share/opencode/auth.json",
            '{"a": {"access": "KEY"}, "b": {"key": "not-needed"}}',
        ),
        ("opencode", ".config/opencode/opencode.jsonc", '// Mine\n{"a": {"apiKey": "KEY"}}'),
        ("qwen", ".qwen/.env", "OPENAI_API_KEY=KEY\r\n"),
    ],
)
async def test_a_key_in_a_cli_s_own_files_is_masked_in_its_output(create, turn, name, file, text):
    key, harmless = "sk-1//canary.of_a-login==", "GATEWAY_API_KEY not-needed"
    write(turn.person / file, re.sub(r"\bKEY", key, text))
    turn.printed, turn.program = (
        None,
        [sys.executable, "-I", "-S", "-c", f"raise SystemExit('{key} {harmless}')"],
    )
    turn.access = Access("full")
    await create(name).run(turn)
    assert (turn.run_folder / "stderr.log").read_text().strip() == f"[secret] {harmless}"


@pytest.fixture
def any_case(monkeypatch):
    """As on macOS, the person's home is found under another spelling than the one that a listing gives."""

    def lenient(call):
        def find(path=".", *more, **named):
            return call(
                path if isinstance(path, int) else os.fspath(path).replace("PERSON", "person"), *more, **named
            )

        return find

    for name in ("stat", "lstat", "access", "listdir", "scandir"):
        monkeypatch.setattr(os, name, lenient(getattr(os, name)))


@pytest.mark.posix
@pytest.mark.parametrize("typed", ["folder", "readable", "path", "hidden"])
def test_a_path_in_the_wrong_case_gives_the_same_view(turn, any_case, typed):
    for name in (".claude", "bin", "notes"):
        (turn.person / name).mkdir(exist_ok=True)

    def view(**spelled):
        at = dict.fromkeys(("folder", "readable", "path", "hidden"), turn.person) | spelled
        turn.folder = at["folder"] if typed == "folder" else turn.person / "notes"
        turn.access, turn.hidden = Access(readable=(str(at["readable"]),)), (at["hidden"],)
        return view_of(turn, str(at["path"] / "bin"), at["hidden"] / ".claude")

    assert view(**{typed: turn.person.with_name("PERSON")}) == view()
