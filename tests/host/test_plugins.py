import json
import shutil
import sys

import pytest

from autoloop_core.host.plugins import Plugins
from tests.support.home import HTTP, wait_for
from tests.support.plugins import HEAD, install_in, provide
from tests.support.plugins import install as install_into

BROKEN = {
    "source_raises": ("raise RuntimeError('no good')", "RuntimeError: no good"),
    "source_exits": ("import sys; sys.exit(3)", "SystemExit: 3"),
    "source_prints": ("print('hello'); 1 / 0", "ZeroDivisionError"),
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


EMITS = "    async def run(self, context): await context.emit([dict(type='a', id={0!r}, subject={0!r})])"


def test_a_running_daemon_follows_a_plugin_that_is_installed_replaced_and_removed(home):
    home.env["PYTHONPATH"] = str(site := home.root / "site")
    home.configure_stub(tables="[sources.late]")
    home.start()
    (missing,) = wait_for(lambda: home.view("status")["plugins"])
    assert f"`{sys.executable} -m pip install ./FOLDER`" in missing["error"]
    for number, edition in enumerate(("first", "the second"), 1):
        shutil.rmtree(site, ignore_errors=True)
        provide(home, "source", "late", EMITS.format(edition))
        assert home.ended_runs(number)[-1]["subject"] == edition
        wait_for(lambda: not home.view("status")["plugins"])
    shutil.rmtree(site)
    assert wait_for(lambda: home.view("status")["plugins"]) == [missing]


def test_a_running_daemon_finds_a_plugin_that_is_installed_as_editable(home):
    home.env["PYTHONPATH"] = str(site := home.root / "site")
    home.configure_stub(tables="[sources.late]")
    home.start()
    provide(home, "source", "late", EMITS.format("editable"), home.root / "staged")
    (home.root / "staged/outside_source_late.py").rename(home.user / "outside_source_late.py")
    (home.root / "staged/late.pth").write_text(str(home.user))
    origin = {"url": home.user.as_uri(), "dir_info": {"editable": True}}
    (next(home.root.glob("staged/*.dist-info")) / "direct_url.json").write_text(json.dumps(origin))
    (home.root / "staged").rename(site)
    assert home.ended_runs(1)[0]["subject"] == "editable"


def test_with_no_daemon_the_next_command_mends_a_config_that_lacked_its_plugin(home):
    home.configure('agent = "late"\n[rules.work]\non.type = "job"\nprompt = "Go."')
    assert "agent_late" in home.refused("emit", "job")
    provide(home, "agent", "late", "    def fit(self, access): pass\n    async def run(self, turn): pass")
    assert home.emit()["rules"] == ["work"]
    assert home.json("cards") == []


@pytest.mark.parametrize(
    ("mark", "install", "uninstall"),
    [
        ("pyvenv.cfg", "'/my env/python' -m pip install --upgrade", "'/my env/python' -m pip uninstall"),
        ("pipx_metadata.json", "pipx inject --force autoloop-core", "pipx uninject autoloop-core"),
        (
            "uv-receipt.toml",
            "uv pip install --python '/my env/python' --upgrade",
            "uv pip uninstall --python '/my env/python'",
        ),
    ],
)
def test_a_fault_names_the_command_for_the_way_that_autoloop_was_installed(
    tmp_path, monkeypatch, mark, install, uninstall
):
    origins = {
        "folder": ({"url": "file:///my%20code/plugin", "dir_info": {}}, "'/my code/plugin'"),
        "git": ({"url": "https://git.example/p", "vcs_info": {"vcs": "git"}}, "git+https://git.example/p"),
        "index": (None, "outside_source_index"),
    }
    for name, (origin, _) in origins.items():
        install_into(tmp_path, f"source_{name}", "AUTOLOOP_API = 0")
        if origin:
            (tmp_path / f"outside_source_{name}-1.2.dist-info/direct_url.json").write_text(json.dumps(origin))
    install_into(tmp_path, "source_newer", "AUTOLOOP_API = 2")
    for rival in ("one", "two"):
        install_into(tmp_path, "source_twice", HEAD, rival)
    (prefix := tmp_path / "autoloop-core").mkdir()
    (prefix / mark).touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(sys, "executable", "/my env/python")
    plugins = Plugins()
    for name, (_, source) in origins.items():
        assert f"`{install} {source}`" in plugins.load(f"source_{name}").error
    assert (
        f"upgrade autoloop, or remove it with `{uninstall} outside_source_newer`"
        in plugins.load("source_newer").error
    )
    assert f"`{uninstall} one` or `{uninstall} two`" in plugins.load("source_twice").error
