"""What the service keeps in the data folder: the record of its install, its own variables, and its log."""

import json
import os
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...model.errors import BadInput
from ..files import move

if TYPE_CHECKING:
    from dotenv.parser import Binding


class Record(NamedTuple):
    """`variables` are those that install carried. `applied` says that the definition sets them."""

    file: str
    python: str
    variables: dict[str, str]
    applied: bool

    def gone(self) -> str | None:
        """The definition or the Python, where it is no longer there."""
        return next((path for path in (self.file, self.python) if not Path(path).exists()), None)


def record_file(data: Path) -> Path:
    return data / "service.json"


def variables_file(data: Path) -> Path:
    return data / "service.env"


def log_file(data: Path) -> Path:
    return data / "logs" / "autoloop.log"


def launch_errors(data: Path) -> Path:
    """What Python said under launchd, if it never came as far as opening the log."""
    return data / "logs" / "launch.log"


def is_installed(data: Path) -> bool:
    return record_file(data).exists()


def write_record(data: Path, record: Record) -> None:
    record_file(data).write_text(json.dumps(record._asdict(), indent=1), "utf-8")


def read_record(data: Path) -> Record | None:
    try:
        record = Record(**json.loads(record_file(data).read_bytes()))
        texts = (record.file, record.python, *record.variables.values())
        if all(map(_is_name, record.variables)) and not any(b"\0" in os.fsencode(text) for text in texts):
            return record
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise BadInput(f"{record_file(data)} is damaged; run `autoloop service install`")


def _is_name(name: str) -> bool:
    """One that an environment can hold."""
    return bool(name) and name.isprintable() and "=" not in name


def _lines(path: Path) -> "list[Binding]":
    """Windows PowerShell's `>` writes UTF-16."""
    if not path.exists():
        return []
    from dotenv.parser import parse_stream

    content = path.read_bytes()
    try:
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8; save it as UTF-8") from None
    lines = list(parse_stream(StringIO(text, newline=None)))
    for line in lines:
        is_odd = line.key and (line.value is None or not _is_name(line.key))
        if line.error or is_odd or "\0" in line.original.string:
            raise BadInput(f"{path} cannot be read near line {line.original.line}; write each as NAME=value")
    return lines


def own_variables(data: Path) -> dict[str, str]:
    return {line.key: line.value or "" for line in _lines(variables_file(data)) if line.key}


def keep_variables(data: Path, variables: dict[str, str]) -> None:
    """The person's other lines and comments stay."""
    path = variables_file(data)
    lines = [line.original.string.rstrip("\n") for line in _lines(path) if line.key not in variables]
    for name, value in variables.items():
        lines.append(f"{name}='" + value.replace("\\", "\\\\").replace("'", "\\'") + "'")
    draft = path.with_suffix(".new")
    draft.touch(0o600)
    draft.write_text("\n".join(lines) + "\n", "utf-8")
    move(draft, path)


def added_variables(data: Path) -> dict[str, str]:
    """What a starting service lays over the environment that its manager gave it."""
    record = read_record(data)
    return (record.variables if record and not record.applied else {}) | own_variables(data)
