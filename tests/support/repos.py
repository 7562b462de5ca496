"""Git repositories, made by real git with none of this machine's settings."""

import subprocess

from tests.support.systems import SYSTEM_PATH, SYSTEM_VARIABLES

_ENV = {**SYSTEM_VARIABLES, "PATH": SYSTEM_PATH, "GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments):
    argv = ["git", "-c", "user.name=Tester", "-c", "user.email=tester@example.test", *map(str, arguments)]
    done = subprocess.run(argv, cwd=folder, env=_ENV, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder, files):
    """Commit the files, in a repository that is made if there is none, and give the commit."""
    if not (folder / ".git").exists():
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "-q", "-b", "main")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8", newline="")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Change files")
    return git(folder, "rev-parse", "HEAD")
