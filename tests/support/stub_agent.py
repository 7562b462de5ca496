"""A `command` agent that records what it was given, and does what a script says.

The script is script.json beside its records, or else its first event's data.

`code` is Python to run, `sleep` seconds, `usage` the usage file, `say` raw output or else `report`, and
`exit` the exit code. `answered` replaces the whole step once there is an answer, and `runs` for a run id.
"""

import json
import os
import sys
import time
from pathlib import Path

given = json.loads(Path(os.environ["AUTOLOOP_INPUT"]).read_text("utf-8"))
call = {"prompt": sys.stdin.buffer.read().decode(), "argv": sys.argv, "env": dict(os.environ), "input": given}
calls = Path(sys.argv[1])
partial = calls / f"{given['run']}.partial"
partial.write_text(json.dumps(call | {"pid": os.getpid(), "cwd": str(Path.cwd())}))
partial.replace(partial.with_suffix(".json"))

script = calls / "script.json"
step = json.loads(script.read_text()) if script.exists() else given["events"][0]["data"] or {}
step = step.get("runs", {}).get(given["run"], step.get("answered", {}) if given["answer"] else step)
exec(step.get("code", ""))
time.sleep(step.get("sleep", 0))
if "usage" in step:
    Path(os.environ["AUTOLOOP_USAGE"]).write_text(json.dumps(step["usage"]))
report = step.get("report", {"outcome": "done", "summary": "It is done."})
sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
print(step.get("say", f"```autoloop\n{json.dumps(report)}\n```"), end="")
sys.exit(step.get("exit", 0))
