"""check."""

from ..model.errors import BadInput
from ..system.home import Home
from .output import Json, count, say, show


def check(as_json: Json = False) -> None:
    """Validate the configuration."""
    from ..host.config import reload
    from ..host.config.compiler import verdict

    home = Home.find()
    found = verdict(home, reload.read(home))
    if as_json:
        show(True, found, "")
    else:
        for note in found["notes"]:
            say(f"Note: {note}", "yellow")
    if found["problems"]:
        raise BadInput(". ".join(found["problems"]))
    if not as_json:
        say(f"{home.config} is valid, with {count(len(found['rules']), 'rule')}.")
