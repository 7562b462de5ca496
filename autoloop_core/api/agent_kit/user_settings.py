"""Reads the files in which a person has set up a CLI."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...model.errors import BadInput


def lenient_json(text: str) -> Any:
    """JSON that may have comments and trailing commas."""
    for extra in (r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)", r",(?=\s*[]}])"):
        text = re.sub(rf'("(?:[^"\\]|\\.)*+"?)|{extra}', lambda found: found[1] or " ", text)
    return json.loads(text) if text.strip() else {}


def merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    tables = [key for key in over if isinstance(base.get(key), dict) and isinstance(over[key], dict)]
    return base | over | {key: merged(base[key], over[key]) for key in tables}


def read_user_settings(path: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    """Going on without a broken file could send the work to another provider than the one it names."""
    try:
        settings = parse(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(f"mend {path}, which cannot be read: {error}") from error
    if not isinstance(settings, dict):
        raise BadInput(f"mend {path}, which holds no table of settings")
    return settings
