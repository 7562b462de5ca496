"""What a child with an emptied environment still needs, on each system."""

import os
import shutil
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"
AWKWARD = "测试 ユーザー & co 100%PATH%"
"""A folder's name with all that has tripped a launcher or a code page."""
PYTHON = [sys._base_executable, "-I", "-S", "-c"]
"""Not a virtual environment's launcher: killed while it starts Python, it leaves that stuck under Wine."""

if WINDOWS:
    _NEEDED = ("SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERNAME")
    SYSTEM_VARIABLES = {name: os.environ[name] for name in _NEEDED if name in os.environ}
    _git = [str(Path(found).parent)] if (found := shutil.which("git")) else []
    SYSTEM_PATH = os.pathsep.join([str(Path(os.environ["SYSTEMROOT"], "System32")), *_git])
else:
    SYSTEM_VARIABLES, SYSTEM_PATH = {}, os.defpath


def native(path):
    return str(Path(path))


def variables_of(user):
    """For a person whose home is this folder."""
    return SYSTEM_VARIABLES | dict.fromkeys(("HOME", "USERPROFILE") if WINDOWS else ("HOME",), str(user))
