"""Who has the home, and who has a chat. The system lets go of a lock even after `kill -9`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

from ..model.errors import AutoloopError
from .home import Home


@contextmanager
def _held(path: Path, patience: float = 0) -> Iterator[bool]:
    """Gives False where another process has it."""
    import filelock

    with ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(path, timeout=patience))
        except filelock.Timeout:
            yield False
        else:
            yield True


@contextmanager
def sole_owner(home: Home) -> Iterator[None]:
    with _held(home.data / "daemon.lock") as free:
        if not free:
            raise AutoloopError(f"a daemon is already running for {home.data}; stop it first")
        yield


@contextmanager
def present(home: Home, chat: str, patience: float = 0.2) -> Iterator[bool]:
    """Take a terminal's or an editor's chat, if it is free. The patience outlasts a look by `is_open`."""
    path = home.data / "chats" / f"{quote(chat, safe='')}.lock"
    with _held(path, patience) as free:
        try:
            yield free
        finally:
            # Only its holder may remove a lock's file. Windows refuses, and there filelock removes it.
            if free:
                with suppress(OSError):
                    path.unlink()


def is_open(home: Home, chat: str) -> bool:
    with present(home, chat, 0) as free:
        return not free


def sweep_chats(home: Home) -> None:
    """Editors often kill their agent, which leaves its files. A look at each removes those."""
    for path in (home.data / "chats").glob("*.lock"):
        is_open(home, unquote(path.stem))
