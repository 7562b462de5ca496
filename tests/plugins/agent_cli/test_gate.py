"""The judge of file tools, for agents without a sandbox."""

import json
import subprocess

import pytest

from autoloop_core.api import Access
from autoloop_core.api.agent_kit import Gate
from autoloop_plugins.agent_cli.gated import hook_line
from tests.support.real_agents import write

pytestmark = pytest.mark.posix
TOOLS = {"read": {"file": "read"}, "find": {"in": "search", "like": "pattern"}, "patch": {"files": "write"}}


@pytest.fixture
def gate(turn):
    for name in ("secret", "notes/a", "single", ".own/key", "autoloop/work/rule/src/a"):
        write(turn.person / name, "")
    links = {"link": "secret", "door": ".", "to-notes": "notes", "dangling": "new", "docs/RULES.md": "secret"}
    for name, target in links.items():
        (turn.folder / name).parent.mkdir(exist_ok=True)
        (turn.folder / name).symlink_to(turn.person / target)
    turn.access = Access("edit", readable=(str(turn.person / "notes"), str(turn.person / "single")))
    return Gate.around(turn, [turn.person / ".own"], [".agent"], ["RULES.md"])


@pytest.mark.parametrize(
    ("use", "allowed", "refused"),
    [
        (
            "read",
            ["src/a", "{home}/notes/a", "to-notes/a", "{home}/single", "{home}/autoloop/runs/r1/input.json"],
            ["link", "door/secret", "{home}/secret", "{home}/notes-2/a", "/proc/self/environ", "docs/b"],
        ),
        (
            "read",
            ["100%", "a b", "a..b"],
            ["door/../x", "%6cink", "~/secret", "@link", " link", "li\\nk", "file:///x"],
        ),
        ("search", ["", "src", "src/a", "{home}/notes"], ["door", "link", "/", "{home}/single"]),
        (
            "write",
            ["new", "src/head", ".github/x"],
            ["to-notes/a", "dangling", ".git/config", "src/.GIT", "HEAD", ".agent/x", "/tmp/x", "a\0"],
        ),
        ("change", ["src/a", "{home}/autoloop/work/rule/new"], ["a", "link"]),
    ],
)
def test_a_path_is_judged_by_where_it_leads(gate, turn, use, allowed, refused):
    assert [name for name in allowed + refused if gate.refusal(use, name.format(home=turn.person))] == refused


@pytest.mark.parametrize("name", ["x" * 300 + "/a", "a\ud800", "a/" * 3000])
def test_a_name_that_no_file_can_have_is_refused(gate, name):
    assert gate.refusal("read", name) and gate.refusal("search", name)


def test_read_writes_nothing(gate):
    assert gate._replace(writes=False).refusal("write", "new")


def test_a_workdir_does_not_open_the_hidden_folders_inside_it(gate, turn):
    wide = gate._replace(folder=str(turn.person))
    assert not wide.refusal("write", "secret") and not wide.refusal("read", "autoloop/runs/r1/input.json")
    assert wide.refusal("read", ".own/key") and wide.refusal("write", "autoloop/config.toml")
    assert wide.refusal("search", "")


@pytest.mark.parametrize("name", [".OWN/key", "AutoLoop/config.toml", "cafe\u0301/key", "Deep/login/key"])
def test_another_spelling_opens_nothing_hidden(gate, turn, name):
    """To macOS these are the same folders, and a real path keeps the spelling that it was given."""
    more = [str(turn.person / place) for place in ("caf\u00e9", "deep/login")]
    wide = gate._replace(folder=str(turn.person), hidden=[*gate.hidden, *more])
    assert wide.refusal("read", name) and wide.refusal("write", name)
    assert wide.refusal("search", name.partition("/")[0])
    assert wide._replace(folder=str(turn.person).upper()).refusal("read", name)


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("read", {"file": "src/a"}, 0),
        ("find", {"like": "**/*.{py,md}"}, 0),
        ("patch", {"files": ["a", "b"]}, 0),
        ("patch", {"files": ["a", "link"]}, 2),
        ("patch", {"files": []}, 2),
        ("find", {"like": "{a,/home}/*"}, 2),
        ("find", {"like": "../*"}, 2),
        ("read", {"path": "link"}, 2),
        ("read", {"file": 7}, 2),
        ("read", None, 2),
        ("shell", {}, 2),
    ],
)
def test_as_a_hook_it_refuses_whatever_it_cannot_judge(gate, tmp_path, tool, arguments, code):
    call = json.dumps({"tool_name": tool, "tool_input": arguments}).encode()
    line = hook_line(gate.hook(TOOLS, tmp_path))
    assert subprocess.run(line, shell=True, input=call, capture_output=True, check=False).returncode == code
