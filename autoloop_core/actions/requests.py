"""What a command asks of the running daemon. Each is a mark, which the wake-up makes it read."""

from ..store.log import Log

_STOP = "stop"
_SECRETS = "secrets"


def ask_to_stop(log: Log, wanted: bool = True) -> None:
    with log.writing():
        log.set_mark(_STOP, wanted)


def asked_to_stop(log: Log) -> bool:
    return bool(log.mark(_STOP))


def secret_changed(log: Log, name: str, kept: bool) -> None:
    """A keyring cannot list what it holds, so the names are noted here."""
    with log.writing() as now:
        others = {other: at for other, at in stored_secrets(log).items() if other != name}
        log.set_mark(_SECRETS, others | ({name: now} if kept else {}))


def stored_secrets(log: Log) -> dict[str, float]:
    """When each was last set."""
    return log.mark(_SECRETS) or {}
