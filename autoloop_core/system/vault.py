"""The system keyring. The daemon runs this module as a child, since keyring would add its weight for good."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..model.errors import Unavailable

SERVICE = "autoloop"
MISSING, LOCKED, ABSENT, FAILED = 10, 11, 12, 13
_OTHERWISE = "or use env:, file: or command:"
_TROUBLES = {
    MISSING: "the keyring does not hold it; run `autoloop secret set {name}`, " + _OTHERWISE,
    LOCKED: f"the keyring is locked; unlock it, {_OTHERWISE}",
    ABSENT: f"no keyring answers here; start one, such as gnome-keyring, {_OTHERWISE}",
    FAILED: f"the keyring refused; see that it is unlocked and the value not too long, {_OTHERWISE}",
}


def explain(code: int, name: str) -> str:
    return _TROUBLES.get(code, _TROUBLES[FAILED]).format(name=name)


class Trouble(Unavailable):
    def __init__(self, code: int, name: str) -> None:
        super().__init__(explain(code, name))
        self.code = code


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Backends raise errors of their own, whose text may hold the value."""
    from keyring import errors

    try:
        yield
    except errors.KeyringLocked:
        raise Trouble(LOCKED, name) from None
    except (errors.NoKeyringError, errors.InitError):
        raise Trouble(ABSENT, name) from None
    except Exception:
        raise Trouble(FAILED, name) from None


def get(name: str) -> str | None:
    import keyring

    with _explained(name):
        return keyring.get_password(SERVICE, name)


def put(name: str, value: str) -> None:
    import keyring

    with _explained(name):
        keyring.set_password(SERVICE, name, value)
    # A keyring that has been switched off takes anything, and keeps nothing.
    if get(name) != value:
        raise Trouble(ABSENT, name)


def remove(name: str) -> None:
    import keyring

    with _explained(name):
        keyring.delete_password(SERVICE, name)


def _print(name: str) -> int:
    try:
        value = get(name)
    except Trouble as trouble:
        return trouble.code
    sys.stdout.buffer.write((value or "").encode())
    return MISSING if value is None else 0


if __name__ == "__main__":
    sys.exit(_print(sys.argv[1]))
