"""Files and text, on whatever system this is."""

import os
import stat

import pytest

from autoloop_core.system import files
from autoloop_core.system.home import Home
from autoloop_core.system.text import split_command
from tests.support.systems import AWKWARD, WINDOWS


def test_a_home_that_was_open_to_others_is_closed(tmp_path):
    folder = tmp_path / AWKWARD
    folder.mkdir()
    folder.chmod(0o755)
    assert not files.is_private(folder)
    Home.at(folder).create()
    assert files.is_private(folder)
    files.create_private(tmp_path / "backup.db")
    assert files.is_private(tmp_path / "backup.db")


def test_a_tree_with_read_only_files_is_removed(tmp_path):
    blob = tmp_path / AWKWARD / "objects/ab/cdef"
    blob.parent.mkdir(parents=True)
    blob.touch()
    blob.chmod(stat.S_IREAD)
    files.remove_tree(tmp_path / AWKWARD)
    assert not list(tmp_path.iterdir())


def test_moves_are_made_all_or_none(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    with pytest.raises(FileNotFoundError):
        files.move_all([(tmp_path / "a", tmp_path / "c"), (tmp_path / "b", tmp_path / "nowhere/d")])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_a_command_is_split_as_the_system_would_expect():
    assert split_command("""gh 'auth token' "a#b" #c""") == ["gh", "auth token", "a#b", "#c"]
    paths = r'"C:\Program Files\op.exe" \\server\share C:\x'
    kept = [r"C:\Program Files\op.exe", r"\\server\share", r"C:\x"]
    assert split_command(paths) == (kept if WINDOWS else [kept[0], r"\servershare", "C:x"])


def test_pipes_are_utf8_whatever_the_code_page(home):
    home.configure('agent = "demo"\ntimezone = "UTC"')
    home.env["PYTHONIOENCODING"] = "cp932"
    plan = home.run("loop", "每小时检查这里的日志", stdin="\ufeffy" + os.linesep).stdout
    assert "检查这里的日志" in plan
    assert "j1" in home.run("job", "list").stdout
    assert "这里" in home.refused("restore", "这里.db")
