import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from autoloop_core.actions import job_views, jobs
from autoloop_core.host.config import reload
from autoloop_core.store.log import Log
from autoloop_core.system.home import Home
from tests.support.home import AUTOLOOP, is_alive, wait_for
from tests.support.plugins import provide
from tests.support.ports import free_port

FULL = '[loops]\npermissions = "full"\nmin_interval = "1s"\n'
NOW = ("--now", "2027-03-10T10:00")
HOURLY = "every hour check staging"


def script(home, **step):
    """What the stub does in a run whose event holds no script."""
    (home.calls_folder / "script.json").write_text(json.dumps(step))


def test_a_plan_shows_everything_and_a_dry_run_makes_nothing(home):
    home.configure('agent = "claude"\ntimezone = "Europe/Paris"')
    home.env["TZ"] = "UTC"
    words = "every Friday at 16:00 post the report, tell me only if it breaks"
    plan = home.json("loop", words, "--dry-run", *NOW)
    assert plan["next"] == [f"2027-03-{day}T16:00:00+01:00" for day in (12, 19, 26)]
    assert [plan[key] for key in ("id", "kind", "agent", "model", "tell", "confirm")] == [
        "j1",
        "fixed",
        "claude",
        None,
        "signal",
        True,
    ]
    shown = home.run("loop", words, "--dry-run", *NOW).stdout
    for part in (
        "post the report",
        "Europe/Paris",
        "2027-03-26 16:00",
        "0.14",
        "read, network on",
        "work/j1",
        "job archive j1",
    ):
        assert part in shown
    assert home.json("job", "list") == []


def test_a_dry_run_and_a_schedule_need_no_configuration(home):
    assert home.json("loop", HOURLY, "--dry-run")["kind"] == "fixed"
    assert "autoloop init" in home.refused("loop", HOURLY, "--yes")
    assert home.json("schedule", "0 9 L * *", "--zone", "asia/tokyo", "-n", 1, *NOW) == [
        "2027-03-31T09:00:00+09:00"
    ]
    assert "bad day-of-month" in home.refused("schedule", "0 9 30 2 *")


def test_nothing_is_made_before_confirmation(home):
    home.configure_stub(tables=FULL)
    home.run("loop", HOURLY, stdin="n\n")
    home.run(
        "loop", "every hour review the queue. Do not merge without confirmation", "--planner", "words", code=1
    )
    assert home.json("loop", HOURLY)["created"] is False
    assert home.json("job", "list") == []
    assert "nothing will fire" in home.run("loop", "no confirmation needed - " + HOURLY).stdout
    assert [job["id"] for job in home.json("job", "list")] == ["j1"]


def test_a_plan_is_corrected_in_words_and_can_run_at_once(home):
    home.configure_stub(tables=FULL + 'planners = ["words"]')
    home.start()
    shown = home.run("loop", HOURLY, stdin="blue\nmake it daily at 9am\nnow\n").stdout
    assert "The plan is as it was" in shown
    assert home.ended_runs(1)[0]["rule"] == "j1"
    assert home.json("job", "read", "1")["schedule"] == "0 9 * * *"
    plan = home.json("loop", "every minute check staging", "--dry-run")
    assert plan["usd_per_run"] > 0
    assert "1441, and runs_per_day is 500" in plan["warnings"][0]


def test_bad_requests_are_refused_with_their_cause(home):
    home.configure_stub()
    assert "min_interval" in home.refused("loop", "every 5 seconds check staging", "--yes")
    assert "passed" in home.refused("loop", "today at 08:00 check staging", "--dry-run", *NOW)
    assert 'permissions = "full"' in home.refused("loop", HOURLY, "--yes")
    assert "no profile 'root'" in home.refused("loop", HOURLY, "--profile", "root")
    assert "did you mean `words`" in home.refused("loop", HOURLY, "--planner", "word")
    assert "not understood" in home.run("loop", "now and then, do it", "--planner", "words", code=3).stderr
    assert "no loop 'j9'" in home.refused("job", "read", "j9")


def test_a_run_cannot_create_or_change_loops(home):
    home.configure_stub(tables=FULL)
    home.run("loop", HOURLY, "--yes")
    home.start()
    commands = [["loop", "no confirmation needed - " + HOURLY], ["job", "reschedule", "j1", "now"]]
    codes = f"[subprocess.run({AUTOLOOP} + command).returncode for command in {commands}]"
    home.emit(code=f"import subprocess; assert {codes} == [2, 2]")
    assert [run["outcome"] for run in home.ended_runs(1)] == ["done"]
    assert len(home.json("job", "list")) == 1


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [
        (
            'Sure:\n```json\n{"kind": "fixed", "mission": "prune", '
            '"schedule": "0 3 * * *", "confirm": false}\n```',
            1,
            "no answer came",
        ),
        (
            '{"kind": "fixed", "mission": "prune", "schedule": "0 3 * * *", "profile": "admin"}',
            2,
            "does not name",
        ),
        ('{"kind": "fixed", "mission": "prune", "schedule": "0 3 31 2 *"}', 2, "bad day-of-month"),
        ('{"refuse": "Which night?"}', 2, "Which night?"),
        ("I cannot.", 3, "holds no plan"),
    ],
)
def test_the_agent_plans_the_rest_and_is_not_trusted(home, reply, code, said):
    home.configure_stub(tables=FULL + "[loops.profiles.admin]")
    script(home, say=reply)
    assert said in home.run("loop", "prune @now and then", code=code).stderr
    assert '"prune \\u0040now and then"' in home.call("r1")["prompt"]
    assert (home.json("job", "list"), home.json("cards")) == ([], [])
    assert [day["runs"] for day in home.json("spend")["days"]] == [1]


def test_a_planner_that_returns_nonsense_gives_way_to_the_next(home):
    provide(home, "planner", "odd", "    async def plan(self, request, ask): return Proposal('often', 1)")
    home.configure_stub(tables=FULL + 'planners = ["odd", "words"]')
    assert home.json("loop", HOURLY, "--dry-run")["schedule"] == "@every 1h"


def test_a_loop_is_managed_and_its_file_follows(home):
    home.configure_stub(tables=FULL)
    script(
        home, runs={"r1": {"sleep": 300}}, report={"outcome": "done", "summary": "# Fine", "notes": "seen 3"}
    )
    home.start()
    home.run("loop", HOURLY, "--yes", "--run-now")
    pid = home.call("r1")["pid"]
    home.run("job", "interrupt", "j1", "-r", "too slow")
    assert not is_alive(pid)
    cadence = home.json("job", "read", "j1")["next"]
    home.run("job", "reschedule", "j1", "@in 1s")
    assert "too slow" in home.call("r2")["prompt"]
    active, archived = home.path / "loops/active/j1.md", home.path / "loops/archive/j1.md"
    wait_for(lambda: "    # Fine" in active.read_text())
    assert "autoloop job edit j1" in active.read_text()
    assert home.json("job", "pause", "j1")["state"] == "paused"
    assert home.json("job", "resume", "j1")["next"] == cadence
    edited = home.json(
        "job", "edit", "j1", "--schedule", "@every 2h", "--mission", "check prod", "--tell", "always"
    )
    assert [edited[key] for key in ("schedule", "mission", "tell", "notes")] == [
        "@every 2h",
        "check prod",
        "always",
        "seen 3",
    ]
    assert "check prod" in home.run("job", "list").stdout + home.run("status").stdout
    home.run("job", "archive", "j1")
    assert (home.json("job", "list"), "seen 3" in home.run("job", "read", "j1").stdout) == ([], True)
    wait_for(lambda: archived.exists() and not active.exists())
    assert home.json("job", "restore", "j1")["state"] == "active"
    assert home.json("verify")["ok"]


def scheduled(home, check):
    rule = f'[rules.watch]\nschedule = "@every 1s"\nprompt = "Look."\npermissions = "full"\ncheck = {check}'
    home.configure_stub(tables=rule)
    home.start()


def checked(home, result):
    wait_for(lambda: home.view("status")["loops"][0]["checked"] == result)


def test_a_command_check_hands_its_output_on_as_data(home):
    mail = home.root / "mail"
    # It empties only a file that it has read something from, or it could wipe the mail unseen.
    code = f"print(text := open({str(mail)!r}).read(), end=''); text and open({str(mail)!r}, 'w')"
    scheduled(home, json.dumps([sys.executable, "-c", code]))
    checked(home, "could not check")
    assert "No such file" in home.card("notice")["text"]
    mail.touch()
    checked(home, "nothing new")
    assert home.view("runs") == home.view("cards") == []
    mail.write_text("CANARY")
    call = home.call("r1")
    assert call["input"]["events"][0]["data"]["check"] == {"output": "CANARY"}
    assert "CANARY" not in call["prompt"]


@pytest.fixture
def page():
    class Page(BaseHTTPRequestHandler):
        status, body, charset = 200, "one", "utf-8"

        def do_GET(self):
            self.send_response(self.status)
            self.send_header("Content-Type", f"text/plain; charset={self.charset}")
            self.end_headers()
            self.wfile.write(self.body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", free_port()), Page) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        Page.url, Page.server_ = f"http://127.0.0.1:{server.server_port}/", server
        yield Page
        server.shutdown()


def test_a_down_check_fires_on_failure_and_on_recovery(home, page):
    scheduled(home, f'{{ url = "{page.url}", when = "down" }}')
    checked(home, "nothing new")
    page.status = 503
    assert home.call("r1")["input"]["events"][0]["data"]["check"]["state"] == "down"
    page.status = 200
    assert home.call("r2")["input"]["events"][0]["data"]["check"]["state"] == "up"
    page.server_.shutdown(), page.server_.server_close()
    assert "Connect" in home.call("r3")["input"]["events"][0]["data"]["check"]["error"]


def test_a_changed_check_brings_the_new_page(home, page):
    scheduled(home, f'{{ url = "{page.url}", when = "changed" }}')
    checked(home, "nothing new")
    page.status = 500
    checked(home, "could not check")
    page.body, page.status = "two", 200
    assert home.call("r1")["input"]["events"][0]["data"]["check"]["text"] == "two"


def test_a_page_cannot_crash_the_daemon(home, page):
    page.charset = "base64"
    scheduled(home, f'{{ url = "{page.url}", when = "changed" }}')
    checked(home, "could not check")


def test_an_edit_is_refused_where_the_agent_cannot_hold_the_loop(home):
    home.configure_stub()
    home.run("loop", "use demo to check staging every hour", "--yes")
    assert 'permissions = "full"' in home.refused("job", "edit", "j1", "--agent", "stub")
    assert home.json("job", "read", "j1")["agent"] == "demo"
    assert "has passed" in home.refused(
        "loop", "use demo to check staging every hour", "-y", "--now", "2020-01-01T00:00"
    )


def test_a_restored_loop_waits_for_the_person(home):
    home.configure_stub(tables=FULL)
    home.run("loop", "in 2 hours send the invoice", "--yes")
    home.run("backup", "copy.db")
    assert home.json("restore", "copy.db")["paused"]


@pytest.mark.parametrize(
    ("language", "yes", "planned", "read"),
    [
        (
            "ja",
            "ｙ",
            [
                "j1 のプラン（定期）",
                "  スケジュール 毎分",
                "  費用         ",
                "警告：全ループ",
                "作成しますか",
            ],
            "稼働中",
        ),
        (
            "zh",
            "是",
            ["j1 的计划（定时）", "  时间         每分钟", "  智能体       ", "警告：所有循环", "要创建吗"],
            "已启用",
        ),
    ],
)
def test_plans_and_loops_are_in_the_configured_language(home, language, yes, planned, read):
    home.configure_stub(tables=FULL, top=f'language = "{language}"')
    shown = home.run("loop", "every minute check staging", stdin=f"{yes}\n").stdout
    assert [part for part in planned if part not in shown] == []
    assert read in home.run("job", "read", "j1").stdout
    assert read in (home.path / "loops/active/j1.md").read_text("utf-8")
    assert [(job["kind"], job["state"]) for job in home.json("job", "list")] == [("fixed", "active")]


def test_check_passes_a_rule_whose_time_has_come_but_not_one_that_came_too_late(home):
    rule = 'agent = "demo"\n[rules.one]\nschedule = "@at 2020-01-0{}T09:00"\nprompt = "Go."'
    home.configure(rule.format(1))
    at = Home.at(home.path)
    with Log(at.database, lambda: 1e9) as log:
        reload.pending_change(at, log, reload.read(at))(log)
    assert home.json("check")["ok"]
    home.configure(rule.format(2))
    home.run("status")
    assert "2020-01-02T09:00 has passed" in home.refused("check")


def test_resuming_an_archived_loop_says_how_to_bring_it_back(home):
    home.configure('agent = "demo"')
    home.run("loop", "every hour say hello", "--yes")
    home.run("job", "archive", "j1")
    assert "job restore j1" in home.refused("job", "resume", "j1")
    assert "job restore j1" in home.refused("resume", "j1")


@pytest.mark.posix
def test_whoever_is_reading_a_loops_file_gets_one_whole_version(world, tmp_path):
    home, name = Home.at(tmp_path), world.loop("@every 1h")
    job_views.write_files(world.log, home, [name])
    (file,) = (home.loops / "active").iterdir()
    before = file.read_bytes()
    with file.open("rb") as reader:
        jobs.edit(world.log, name, "@every 2h", None, None)
        job_views.write_files(world.log, home, [name])
        assert reader.read() == before != file.read_bytes()
    assert list(file.parent.iterdir()) == [file]
