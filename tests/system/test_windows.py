"""What only Windows has: shims, batch files, console windows, and files that cannot be moved while open."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from autoloop_core.host import environment
from autoloop_core.system import files, spawn
from autoloop_core.work.worktree.git import captured
from tests.support.home import is_alive, wait_for
from tests.support.systems import AWKWARD, PYTHON

pytestmark = pytest.mark.windows

# The layouts that npm's cmd-shim 8 and pnpm's write, for a script whose first line names `python -S`.
NPM = r"""@ECHO off
GOTO start
:find_dp0
SET dp0=%~dp0
EXIT /b
:start
SETLOCAL
CALL :find_dp0

IF EXIST "%dp0%\python.exe" (
  SET "_prog=%dp0%\python.exe"
) ELSE (
  SET "_prog=python"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" -S "%dp0%\..\stub.py" %*
"""
PNPM = r"""@SETLOCAL
@IF NOT DEFINED NODE_PATH (
  @SET "NODE_PATH=C:\store"
) ELSE (
  @SET "NODE_PATH=C:\store;%NODE_PATH%"
)
@IF EXIST "%~dp0\python.exe" (
  "%~dp0\python.exe" -S "%~dp0\..\stub.py" %*
) ELSE (
  @SET PATHEXT=%PATHEXT:;.JS;=;%
  python -S "%~dp0\..\stub.py" %*
)
"""
STUB = """import json, os, sys
print(json.dumps([sys.argv[1:], sys.stdin.read(), os.environ.get("NODE_PATH")], ensure_ascii=False))
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / AWKWARD / "bin").mkdir(parents=True)
    (tmp_path / AWKWARD / "stub.py").write_text(STUB)
    return tmp_path / AWKWARD


@pytest.fixture
def env(folder):
    return environment.inherited(()) | {"Path": f"{folder / 'bin'};{Path(sys.executable).parent}"}


@pytest.mark.parametrize(("shim", "node_path"), [(NPM, None), (PNPM, "C:\\store")], ids=["npm", "pnpm"])
async def test_a_shim_changes_neither_prompt_nor_arguments(folder, env, shim, node_path):
    (folder / "bin/stub.cmd").write_text(shim)
    (folder / "bin/stub").write_text("#!/bin/sh\n")
    prompt = 'say "hi" & %PATH% 日本語\n' * 1000
    arguments = ['{"a": "b c"}', "x&echo", "%PATH%", "!a!^", "two\nlines", "", f"{folder}\\", "--resume=7"]
    code, out, err = await captured(("stub", *arguments), folder, env, prompt.encode())
    assert (code, err) == (0, b"")
    assert json.loads(out) == [arguments, prompt, node_path]


def test_a_shim_of_a_native_program_leads_to_it(folder, env):
    head = NPM.partition("\nIF EXIST")[0]
    (folder / "bin/stub.cmd").write_text(head + '"%dp0%\\..\\stub.exe"   %*\n')
    (folder / "stub.exe").touch()
    assert spawn.arguments(["stub", '"'], env, None)["args"] == [str(folder / "stub.exe"), '"']


async def test_another_batch_file_gets_only_what_cmd_leaves_alone(folder, env):
    plain = folder.with_name("测试 & 100%")
    plain.mkdir()
    env["Path"] += f";{plain}"
    for path in (plain / "own.bat", folder / "bin/between-percents.bat"):
        path.write_text("@if 1==2 exit 1\n@python -S stub.py %*\n")
    arguments = ["ci", "a b", "x&y|z>w", "k=v,(1)", "", "C:\\a b\\"]
    code, out, err = await captured(("own", *arguments), folder, env)
    assert (code, json.loads(out)[0]) == (0, arguments), err
    for argv in [("own", word) for word in ("%PATH%", '"', "a\nb", "!a!")] + [("between-percents",)]:
        code, out, err = await captured(argv, folder, env)
        assert (code, out) == (127, b"")
        assert b"cmd.exe would change" in err


def test_a_bare_name_is_never_taken_from_the_folder(tmp_path, env, monkeypatch):
    folder = tmp_path
    (folder / "planted.cmd").write_text("@echo ran")
    monkeypatch.chdir(folder)
    with pytest.raises(FileNotFoundError):
        spawn.run(["planted"], env=env | {"Path": ";."}, folder=folder)
    assert spawn.run([".\\planted"], env=env, folder=folder).stdout == "ran\n"


async def test_no_way_of_starting_a_child_opens_a_window(tmp_path, monkeypatch):
    import _winapi

    flags, create = [], _winapi.CreateProcess
    monkeypatch.setattr(_winapi, "CreateProcess", lambda *given: flags.append(given[5]) or create(*given))
    argv = (sys.executable, "-I", "-S", "-c", "pass")
    await captured(argv, tmp_path, os.environ)
    spawn.run(argv)
    spawn.start(argv, detached=True).wait()
    # Beside either of the other two, the first is ignored.
    console = subprocess.CREATE_NO_WINDOW | subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_CONSOLE
    assert [flag & console for flag in flags] == [subprocess.CREATE_NO_WINDOW] * 3


def test_only_a_detached_child_outlives_its_starter():
    sleeper = [*PYTHON, "import time; time.sleep(300)"]
    code = "from autoloop_core.system.spawn import start\n"
    code += f"for free in (False, True): print(start({sleeper!r}, detached=free).pid)"
    held, free = map(int, subprocess.check_output([sys.executable, "-c", code]).split())
    try:
        wait_for(lambda: not is_alive(held))
        assert is_alive(free)
    finally:
        os.kill(free, signal.SIGTERM)


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_text("old")
    new.write_text("new")
    with old.open() as reader:
        with pytest.raises(PermissionError):
            new.replace(old)
        threading.Timer(0.05, reader.close).start()
        files.move(new, old)
    assert old.read_text() == "new"


def test_variables_have_no_letter_case(monkeypatch):
    monkeypatch.setenv("My_Setting", "1")
    assert {"MY_SETTING", "SYSTEMROOT", "USERPROFILE", "TEMP"} <= environment.inherited(["my_*"]).keys()
