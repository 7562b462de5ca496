"""Habits that cost nothing on Linux and break Windows are kept out of the whole product."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STARTERS = re.compile(
    r"subprocess\.(Popen|run|call|check_call|check_output|get\w*output)|(.*\.)?(open|run)_process"
    r"|(os|posix)\.(system|popen|startfile|fork|(posix_)?spawn\w*|exec[lv]\w*)|webbrowser\.\w+|typer\.(launch|edit)"
)
# Not those of `os`, of a package's metadata or of our own chat, none of which takes an encoding.
OPENERS = re.compile(r"open|(?!os\.|.*(dist|chat)\.).*\.(open|read_text|write_text)")
MAY_START = {
    "autoloop_core/system/spawn.py",
    "autoloop_core/system/guard.py",
    "autoloop_core/host/tree_posix.py",
    "autoloop_core/host/tree_windows.py",
}


def calls_in(source):
    """Each call, with the name that it has in full."""
    nodes = list(ast.walk(ast.parse(source)))
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}" if hasattr(node, "module") else alias.name
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        first, dot, rest = ast.unparse(call.func).partition(".")
        yield imported.get(first, first) + dot + rest, call


@pytest.fixture(scope="module")
def calls():
    return [
        (path.relative_to(ROOT).as_posix(), name, call)
        for path in ROOT.glob("autoloop_*/**/*.py")
        for name, call in calls_in(path.read_bytes())
    ]


def test_every_child_starts_by_way_of_spawn(calls):
    """So none opens a console window or meets cmd.exe, which tests/system/test_windows.py shows of these."""
    assert {file for file, name, _ in calls if STARTERS.fullmatch(name)} == MAY_START


def test_every_text_file_has_its_encoding_named(calls):
    unnamed = [
        f"{file}:{call.lineno}"
        for file, name, call in calls
        if OPENERS.fullmatch(name)
        and not re.search(r"encoding=|'(utf-8|ascii)|'[rwax]\+?b\+?'", ast.unparse(call))
    ]
    assert not unnamed
