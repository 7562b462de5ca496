"""An agent without a preset, as a real child of the daemon."""

import json
import sys

from tests.support.home import is_alive, wait_for

AGENT = """
import json, os, pathlib, sys
results = {"initialize": {"protocolVersion": 1}, "session/new": {"sessionId": "s1"}}
for line in sys.stdin:
    message = json.loads(line)
    pathlib.Path(sys.argv[1], message["method"].replace("/", "-")).write_text(str(os.getpid()))
    if message["method"] in results:
        print(json.dumps({"id": message["id"], "result": results[message["method"]]}), flush=True)
"""


def start(home, argv):
    home.configure(
        f'agent = "own"\nagents.own = {{ use = "acp", argv = {json.dumps(argv)} }}\n'
        '[rules.work]\non = { type = "*" }\nprompt = "Work."\npermissions = "full"'
    )
    home.start()
    home.emit()


def test_a_stop_cancels_the_prompt_and_then_ends_an_agent_that_ignores_it(home):
    start(home, [sys.executable, "-c", AGENT, str(home.calls_folder)])
    wait_for((home.calls_folder / "session-prompt").exists)
    home.run("stop", "r1")
    assert home.ended_runs(1)[0]["outcome"] == "stopped"
    assert not is_alive(int((home.calls_folder / "session-cancel").read_text()))


def test_a_missing_program_holds_the_agent(home):
    start(home, ["no-such-agent"])
    run = home.ended_runs(1)[0]
    assert (run["failure"], run["outcome"]) == ("missing", "held")
