"""The real daemon, on whatever system this is, in a home with an awkward name."""

import json
import sys
from contextlib import closing

import pytest

from tests.support.home import HTTP, TestHome, is_alive, wait_for
from tests.support.systems import AWKWARD
from tests.support.world import ASK

CHILD = """
import subprocess
child = subprocess.Popen([sys._base_executable, "-I", "-S", "-c", "import time; time.sleep(300)"])
(calls / "pids.partial").write_text(json.dumps([os.getpid(), child.pid]))
(calls / "pids.partial").replace(calls / f"{given['run']}-pids.json")
"""


@pytest.fixture
def home(tmp_path):
    with closing(TestHome(tmp_path / AWKWARD)) as made:
        yield made


def test_event_question_answer_resume_stop_and_death(home):
    secret = f'command:"{sys.executable}" -I -S "{home.root / "secret.py"}"'
    (home.root / "secret.py").write_text("print('from-a-command')")
    home.configure_stub(f"env.GIVEN = {json.dumps(secret, ensure_ascii=False)}", HTTP)
    home.start()
    assert "already running" in home.run("serve", code=1).stderr

    ask = {"outcome": "ask", "ask": ASK | {"title": "表を消す？"}}
    assert home.post({"type": "job", "data": {"code": CHILD, "report": ask}})[0] == 202
    card = home.card(seconds=120)
    assert not any(map(is_alive, home.call("r1-pids")))
    assert home.call("r1")["env"]["GIVEN"] == "from-a-command"
    assert "ALERTS_TOKEN" not in home.call("r1")["env"]
    assert "表を消す？" in home.run("cards").stdout

    home.run("answer", card["id"], "--text", "保留 & %PATH%")
    assert [run["outcome"] for run in home.ended_runs(2, 120)] == ["ask", "done"]
    assert "保留 & %PATH%" in home.call("r2")["prompt"]
    assert AWKWARD in home.call("r2")["cwd"]

    home.emit(code=CHILD, sleep=300)
    pids = home.call("r3-pids")
    assert all(map(is_alive, pids))
    home.run("stop", "r3")
    assert not any(map(is_alive, pids))

    home.emit(runs={"r4": {"code": CHILD, "sleep": 300}, "r5": {}})
    pids = home.call("r4-pids")
    home.kill()
    wait_for(lambda: not any(map(is_alive, pids)))
    home.start()
    assert [run["outcome"] for run in home.ended_runs(5, 120)[3:]] == ["interrupted", "done"]
    assert home.stop() == 0

    home.run("backup", home.root / "copy.db")
    home.run("restore", home.root / "copy.db")
    assert len(home.view("runs")) == 5
