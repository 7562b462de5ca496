"""The demo agent's process: it asks one question, and finishes when it is resumed with the answer."""

import json
import os
import sys
from pathlib import Path
from typing import Any

# A report's texts are bounded, and a typed answer can be long.
LONGEST_QUOTE = 200


def report_for(given: dict[str, Any]) -> dict[str, Any]:
    if given["answer"]:
        chosen = given["answer"]["answer"][:LONGEST_QUOTE]
        return {"outcome": "done", "summary": f'The scripted demo was resumed with your answer: "{chosen}".'}
    types = ", ".join(sorted({event["type"] for event in given["events"]}))[:LONGEST_QUOTE]
    return {
        "outcome": "ask",
        "summary": "The scripted demo read its input and needs a decision.",
        "ask": {
            "title": "Ship the fix now?",
            "text": f"This question is scripted, and neither choice changes anything. Events read: {types}.",
            "options": ["Ship it", "Wait until tomorrow"],
        },
    }


if __name__ == "__main__":
    sys.stdin.buffer.read()
    report = report_for(json.loads(Path(os.environ["AUTOLOOP_INPUT"]).read_bytes()))
    print(f"This is a scripted demo; no model was called.\n\n```autoloop\n{json.dumps(report)}\n```")
