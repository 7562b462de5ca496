"""Putting what an agent wrote into a prompt."""

import json
import re


def quoted(text: str) -> str:
    """One line in which no agent's CLI finds a `/command` or an `@file`."""
    one_line = json.dumps(text, ensure_ascii=False)
    return re.sub("[@\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", one_line)
