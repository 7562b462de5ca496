"""A `command` agent with awkward children. It keeps a journal of what it was given, apart from the log."""

import fcntl
import json
import os
import signal
import sys
import time

LONGEST_LIFE = 120
folder = sys.argv[1]
with open(os.environ["AUTOLOOP_INPUT"], "rb") as file:  # noqa: PTH123
    given = json.load(file)
plan = given["events"][-1]["data"]

# The children inherit the lock, so it is free only when all of the thread's last run has gone.
lock = os.open(f"{folder}/{given['subject']}.lock", os.O_CREAT | os.O_WRONLY)
try:
    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    alone = True
except BlockingIOError:
    alone = False

for leaves_session in (False, True):
    if os.fork() == 0:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if leaves_session:
            os.setsid()
        time.sleep(LONGEST_LIFE)
        os._exit(0)

entry = {
    "run": given["run"],
    "alone": alone,
    "events": [event["id"] for event in given["events"]],
    "answer": given["answer"] and given["answer"]["answer"],
}
journal = os.open(f"{folder}/journal", os.O_CREAT | os.O_WRONLY | os.O_APPEND)
# The line break comes first, so that a write cut short spoils no other entry.
os.write(journal, f"\n{json.dumps(entry)}".encode())

if plan["stubborn"]:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
time.sleep(plan["seconds"])
asks = plan["asks"] and not given["answer"]
report = {"outcome": "ask", "ask": {"title": "Go on?"}} if asks else {"outcome": "nothing"}
print(f"```autoloop\n{json.dumps(report)}\n```")
