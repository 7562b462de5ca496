"""Steps for the stub agent's script."""

import json

DRAFT = {"title": "Mend the app", "body": "It was broken."}


def replies(code="", **reply):
    return {"code": code, "report": {"outcome": "done", "summary": "It is done.", "reply": reply}}


def writes(text, path="app.txt"):
    return f"Path({path!r}).write_text({text!r})"


def notes(expression):
    """Code that keeps a value beside the stub's record, for `noted`."""
    return f"(calls / (given['run'] + '.noted')).write_text(json.dumps({expression}))"


def noted(home, run):
    return json.loads((home.calls_folder / f"{run}.noted").read_text())


def shell(command):
    """Code that runs a command, and notes what it prints."""
    return "import subprocess\n" + notes(f"subprocess.getoutput({command!r})")
