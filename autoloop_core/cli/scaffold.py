"""Making a new plugin from the cookiecutter template, which also holds the rule for names."""

import json
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

from cookiecutter.main import cookiecutter  # type: ignore[import-untyped]

from ..model.errors import BadInput


def template() -> Path:
    """A wheel has it under the first name, and a clone under the second."""
    root = Path(__file__).parents[2]
    shipped = root / "autoloop_template"
    return shipped if shipped.is_dir() else root / "cookiecutter-plugin"


def scaffold(given: str, kind: str, parent: Path) -> Path:
    rules = json.loads((template() / "cookiecutter.json").read_text("utf-8"))
    name = normalize("NFKC", given).strip()
    if not re.fullmatch(rules["_names"], name, re.ASCII):
        raise BadInput(f"{given[:60]!r} cannot name a plugin; {rules['_rule']}")
    if (kind, name.lower()) == ("agent", "cli"):
        raise BadInput(rules["_taken"])
    if os.path.lexists(parent / name):
        raise BadInput(f"{parent / name} exists, and is left as it is; choose another name")
    # cookiecutter would read the person's settings, and keep a record in their home.
    with TemporaryDirectory() as scratch:
        cookiecutter(
            str(template()),
            no_input=True,
            extra_context={"name": name, "kind": kind},
            output_dir=str(parent),
            default_config={"replay_dir": scratch},
            accept_hooks=False,
        )
    return parent / name
