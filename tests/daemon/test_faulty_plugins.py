"""Plugins of each kind that raise on import, exit, hang or return nonsense, beside ones that work."""

import json
import shutil

from tests.support.home import HTTP, wait_for
from tests.support.plugins import HEAD, install_in, provide

FAULTS = {"exits": "raise SystemExit('gone')", "hangs": "await trio.sleep_forever()", "junk": "return {1}"}
# These fail before any of their methods is called.
UNUSABLE = {
    "raises": "RuntimeError: on import",
    "quits": "SystemExit: on import",
    "hollow": "must return an instance of",
    "picky": "SystemExit: in a validator",
}
KEEPS = """    pace = Pace(99, 1)
    async def send(self, message, *_):
        with open("sent", "a") as file:
            print(plain(message), file=file)"""


def install_faulty(home, kind, methods):
    """`methods` is a class's body, in which FAULT is replaced."""
    for use, fault in FAULTS.items():
        provide(home, kind, use, methods.replace("FAULT", f"import trio; {fault}"))
    hook = f"@hookimpl\ndef autoloop_{kind}s(): return [Descriptor(%r, %s, lambda _: 7)]"
    picky = "class Picky(Settings):\n    def model_post_init(self, _): raise SystemExit('in a validator')\n"
    prefix = "notify" if kind == "notifier" else kind
    install_in(home, f"{prefix}_raises", "raise RuntimeError('on import')")
    install_in(home, f"{prefix}_quits", "raise SystemExit('on import')")
    install_in(home, f"{prefix}_hollow", HEAD + hook % ("hollow", "Settings"))
    install_in(home, f"{prefix}_picky", HEAD + picky + hook % ("picky", "Picky"))
    return [*FAULTS, *UNUSABLE]


def shorten(home, *constants):
    """A deadline of minutes is lowered inside the daemon, by a plugin."""
    code = "".join(f"    import {module} as core; core.{name} = 1\n" for module, name in constants)
    provide(home, "source", "impatient", code)
    return "[sources.impatient]\n"


def wait_until_named(home, **errors):
    def named():
        found = [
            (one["name"].partition(":")[2].split()[0], one["error"]) for one in home.view("status")["plugins"]
        ]
        return all(
            any(name == use and text in error for name, error in found) for use, text in errors.items()
        )

    wait_for(named, 60)


def outcomes(home, count):
    return {run["rule"]: run["outcome"] for run in home.ended_runs(count, 60)}


def test_sources(home):
    methods = "    async def run(self, context): FAULT\n    async def receive(self, request, context): FAULT"
    names = install_faulty(home, "source", methods)
    impatient = shorten(home, ("autoloop_core.daemon.listener", "REQUEST_SECONDS"))
    provide(home, "source", "sound", "    async def run(self, context): await context.emit([{'type': 'a'}])")
    home.configure_stub(
        tables=HTTP + impatient + "".join(f"[sources.{name}]\n" for name in [*names, "sound"])
    )
    home.start()
    replies = {name: home.post({}, name)[0] for name in names}
    assert replies == {"hangs": 408} | dict.fromkeys(("exits", "junk"), 500) | dict.fromkeys(UNUSABLE, 503)
    wait_until_named(home, exits="SystemExit: gone", junk="not JSON serializable", **UNUSABLE)
    assert outcomes(home, 1) == {"work": "done"}
    wait_for(lambda: home.post({"type": "job", "id": "1"})[0] == 202)
    assert [run["outcome"] for run in home.ended_runs(2)] == ["done", "done"]


def test_sources_that_are_asked_for_a_verdict_a_context_or_a_reply(home):
    rules = ""
    for method, trusted in (("trusts", None), ("brief", True), ("comment", True)):
        for use, fault in FAULTS.items():
            sighting = f"Sighting(dict(type='a', id='1', subject='s'), Standing('ann', {trusted}))"
            body = f"    async def run(self, context): await context.witness([{sighting}])\n"
            body += "    has_places = True\n"
            provide(
                home,
                "source",
                name := f"{method}_{use}",
                f"{body}    async def {method}(self, *_): import trio; {fault}",
            )
            rules += f'[sources.{name}]\n[rules.{name}]\non.source = "{name}"\nprompt = "Go."\n'
            rules += 'permissions = "full"\nreply = "comment"\n'
    rules += shorten(
        home,
        ("autoloop_core.host.returns", "SOURCE_SECONDS"),
        ("autoloop_core.daemon.replies", "SEND_SECONDS['comment']"),
    )
    home.configure_stub(tables=rules)
    config = home.path / "config.toml"
    config.write_text(config.read_text().replace('{ type = "*" }', '{ type = "job" }'))
    replying = {"report": {"outcome": "done", "summary": "Done.", "reply": {"comment": "Hello."}}}
    (home.calls_folder / "script.json").write_text(json.dumps(replying | {"runs": {}}))
    home.start()
    wait_until_named(
        home,
        trusts_exits="SystemExit: gone",
        trusts_hangs="took over 1 s",
        brief_hangs="took over 1 s",
        comment_exits="SystemExit: gone",
        comment_hangs="took over 1 s",
        comment_junk="must return a Sent",
    )
    ended = outcomes(home, 6)
    assert (ended["brief_exits"], ended["brief_junk"]) == ("failed", "failed")
    assert not [rule for rule in ended if rule.startswith("trusts")]
    (home.calls_folder / "script.json").unlink()
    home.emit()
    wait_for(lambda: outcomes(home, 7).get("work") == "done")


def test_agents(home):
    names = install_faulty(
        home, "agent", "    def fit(self, access): pass\n    async def run(self, turn): FAULT"
    )
    rule = '[rules.{0}]\non.type = "job"\nprompt = "Go."\nagent = "{0}"\nlimits.timeout = "{1}"\n'
    home.configure_stub(
        tables="".join(rule.format(name, "1s" if name == "hangs" else "1m") for name in names)
    )
    home.start()
    home.emit()
    assert outcomes(home, 8) == {"work": "done"} | dict.fromkeys(FAULTS, "failed") | dict.fromkeys(
        UNUSABLE, "held"
    )
    wait_until_named(home, exits="SystemExit: gone", junk="must return a Result", **UNUSABLE)

    # Once its plugin is mended, the held work goes on.
    shutil.rmtree(next(home.root.glob("site/outside_agent_raises-*")))
    said = '```autoloop\n{"outcome": "nothing"}\n```'
    provide(
        home,
        "agent",
        "raises",
        f"    def fit(self, access): pass\n    async def run(self, turn): return Result({said!r})",
    )
    wait_for(lambda: outcomes(home, 8)["raises"] == "nothing")
    assert not [one for one in home.view("status")["plugins"] if "raises" in one["name"]]


def test_notifiers(home):
    methods = "    async def listen(self, context): FAULT\n    async def send(self, *_): FAULT"
    names, sent = install_faulty(home, "notifier", methods), home.root / "sent"
    provide(home, "notifier", "sound", KEEPS)
    impatient = shorten(home, ("autoloop_core.work.delivery", "SEND_SECONDS"))
    home.configure_stub(top=f"notify = {json.dumps([*names, 'sound'])}", tables=impatient)
    home.start()
    home.emit(report={"outcome": "ask", "summary": "Ready.", "ask": {"title": "Merge now?"}})
    wait_for(lambda: sent.exists() and "Merge now?" in sent.read_text())
    wait_until_named(home, exits="SystemExit: gone", hangs="took over 1 s", **UNUSABLE)
    wait_for(lambda: home.view("status")["undelivered"].keys() == {"exits", "hangs", *UNUSABLE})


def test_planners(home):
    names = install_faulty(home, "planner", "    async def plan(self, *_): FAULT\n    order = plan")
    bot = f"""{KEEPS}
    converses = True
    async def listen(self, context):
        import pathlib, trio
        while not (path := pathlib.Path("code")).exists():
            await trio.sleep(0.1)
        for text in (path.read_text(), "/loop every hour look around", "list my loops"):
            await context.hear(Said("ann", text, text))"""
    provide(home, "notifier", "bot", bot)
    loops = f'[loops]\npermissions = "full"\nplanners = {json.dumps([*names, "absent", "words"])}\n'
    impatient = shorten(home, ("autoloop_core.work.planning", "OWN_SECONDS"))
    home.configure_stub(tables=f"{loops}{impatient}[notifiers.bot]")
    home.start()
    (home.root / "typing").write_text(home.json("pair")["code"])
    (home.root / "typing").rename(home.root / "code")

    def replies():
        text = (home.root / "sent").read_text() if (home.root / "sent").exists() else ""
        return "no loops" in text.lower() and text

    text = wait_for(replies, 60)
    assert "look around" in text
    errors = UNUSABLE | {"exits": "SystemExit: gone", "hangs": "too long", "junk": "must return a Proposal"}
    for name, error in errors.items():
        assert any(f"`{name}` failed" in line and error in line for line in text.splitlines()), text
    wait_until_named(home, absent="install it with", **UNUSABLE)
    assert "no installed plugin" in home.refused("loop", "every hour look", "--dry-run", "--planner", "other")


def test_a_planners_time_in_asking_the_agent_is_not_its_own(home):
    body = "    import autoloop_core.work.planning as core; core.OWN_SECONDS = 1\n"
    provide(
        home,
        "planner",
        "asks",
        f"{body}    async def plan(self, _, ask): return Proposal('paced', await ask('?'))",
    )
    home.configure_stub(tables='[loops]\npermissions = "full"\nplanners = "asks"')
    (home.calls_folder / "script.json").write_text(json.dumps({"sleep": 1.5, "say": "Look around."}))
    assert home.json("loop", "anything", "--dry-run")["mission"] == "Look around."
