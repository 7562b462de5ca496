"""Whether a terminal or an editor has its chat open. It holds a lock, which goes even after `kill -9`."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from .home import Home


@contextmanager
def present(home: Home, chat: str, patience: float = 0.2) -> Iterator[bool]:
    """Gives False where another process has the chat. The patience outlasts a look by `is_open`."""
    import filelock

    lock = filelock.FileLock(home.data / "chats" / f"{quote(chat, safe='')}.lock")
    try:
        lock.acquire(timeout=patience)
    except filelock.Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def is_open(home: Home, chat: str) -> bool:
    with present(home, chat, 0) as free:
        return not free
