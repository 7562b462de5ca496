import json

import pytest

from tests.support.home import HTTP, wait_for
from tests.support.plugins import HEAD, install_in, provide

BROKEN = {
    "source_raises": ("raise RuntimeError('no good')", "RuntimeError: no good"),
    "source_exits": ("import sys; sys.exit(3)", "SystemExit: 3"),
    "source_old": ("AUTOLOOP_API = 0", "its AUTOLOOP_API is 0"),
    "source_typo": (HEAD + "@hookimpl\ndef autoloop_source(): return []", "unknown hook 'autoloop_source'"),
    "source_async": (HEAD + "@hookimpl\nasync def autoloop_sources(): return []", "is async"),
    "source_junk": (
        HEAD + "@hookimpl\ndef autoloop_sources(): return [1]",
        "must return a list of Descriptor",
    ),
}


def test_the_list_names_each_plugin_that_fails_to_load(home):
    for name, (code, _) in BROKEN.items():
        install_in(home, name, code)
    for rival in ("one", "two"):
        install_in(home, "source_twice", HEAD, rival)
    listed = {plugin["name"]: plugin for plugin in home.json("plugins", "list")}
    assert all(error in listed[name]["error"] for name, (_, error) in BROKEN.items())
    assert "both provide it" in listed["source_twice"]["error"]
    assert (listed["source_old"]["distribution"], listed["source_old"]["version"]) == (
        "outside_source_old",
        "1.2",
    )
    assert listed["source_http"]["error"] is listed["agent_cli"]["error"] is None


def test_broken_plugins_are_named_and_the_rest_go_on(home):
    install_in(home, "source_raises", BROKEN["source_raises"][0])
    install_in(home, "source_unused", f"open({str(home.root / 'imported')!r}, 'w')")
    provide(home, "source", "crash", "    async def run(self, context): raise SystemExit('gone')")
    provide(
        home, "source", "poll", "    async def run(self, context): await context.emit([{'type': 'polled'}])"
    )
    home.configure_stub(tables=HTTP + "[sources.raises]\n[sources.crash]\n[sources.poll]\n")
    home.start()
    assert home.post({"type": "job"})[0] == 202
    assert [run["outcome"] for run in home.ended_runs(2)] == ["done", "done"]
    wait_for(lambda: len(home.view("status")["plugins"]) == 2)
    shown = home.run("status").stdout
    assert "source_crash:crash: SystemExit: gone" in shown and "no good" in shown
    assert not (home.root / "imported").exists()
    assert {p["name"]: p["error"] for p in home.json("plugins", "list")}["source_crash"] == "SystemExit: gone"
    assert "source_raises failed to load" in home.refused("check")
    home.configure_stub(tables=HTTP)
    wait_for(lambda: not home.view("status")["plugins"])
    assert not any("not working" in card["title"] for card in home.view("cards"))


@pytest.mark.parametrize(
    "body",
    [
        "raise SystemExit(1)",
        "return 'done'",
        "return Result('', Usage(usd=float('nan')))",
        "return Result(memo={1})",
    ],
)
def test_an_agent_that_crashes_or_returns_nonsense_fails_only_its_run(home, body):
    provide(home, "agent", "odd", f"    def fit(self, access): pass\n    async def run(self, turn): {body}")
    home.configure_stub(tables='[rules.odd]\non = { type = "job" }\nprompt = "Go."\nagent = "odd"')
    home.start()
    home.emit()
    assert {run["rule"]: run["outcome"] for run in home.ended_runs(2)} == {"odd": "failed", "work": "done"}
    assert [plugin["name"] for plugin in home.view("status")["plugins"]] == ["agent_odd:odd"]


def test_a_card_waits_for_its_notifier_and_a_failure_shows_no_secret(home):
    sent = home.root / "sent"
    provide(
        home,
        "notifier",
        "file",
        f"""    async def send(self, card, delivery, context):
        import json, os
        secret = await context.secret("env:HOOK")
        if not os.path.exists({str(sent)!r}):
            raise OSError("cannot reach " + secret)
        with open({str(sent)!r}, "a") as file:
            print(json.dumps(card.title), file=file)""",
    )
    home.env["HOOK"] = "canary-123"
    home.configure_stub(top='notify = ["file"]')
    home.start()
    home.emit()
    wait_for(lambda: home.view("status")["plugins"])
    assert "not delivered to file" in home.run("status").stdout
    sent.touch()
    wait_for(lambda: not home.view("status")["undelivered"])
    assert list(map(json.loads, sent.read_text().splitlines())).count("work: done") == 1
    assert len(home.view("runs")) == 1
    assert "canary-123" not in home.stored_text() + home.daemon_output()
