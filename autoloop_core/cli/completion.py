"""completion."""

import os
from enum import StrEnum

from .main import COMPLETING, build


class Shell(StrEnum):
    BASH = "bash"
    ZSH = "zsh"
    FISH = "fish"
    POWERSHELL = "powershell"


def completion(shell: Shell) -> None:
    """Print a shell's completion script. In ~/.bashrc: eval "$(autoloop completion bash)"."""
    # typer's own --install-completion edits the person's files, and lifts PowerShell's execution policy.
    os.environ[COMPLETING] = f"source_{shell}"
    build("completion")([], "autoloop")
