"""The pages for plugin authors are held to the API, and their code is run."""

import inspect
import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from autoloop_core import api, testing
from autoloop_core.api import hooks
from autoloop_core.host.plugins import Plugins
from tests.support.manual import PAGES, blocks, page
from tests.support.plugins import install_in

REFERENCE = page("plugin-reference.md")


class BuildServer(BaseHTTPRequestHandler):
    def do_GET(self):
        allowed = self.headers["authorization"] == "Bearer the-token"
        self.send_response_only(200 if allowed else 401)
        self.end_headers()
        self.wfile.write(json.dumps([{"number": 7}] if self.path == "/failures?after=0" else []).encode())


def test_the_tutorial_passes_its_own_tests_and_works_in_the_daemon(home):
    text = page("plugin-tutorial.md")
    home.run(*blocks(text, "sh")[0].partition("#")[0].split()[1:])
    folder, (code, tests) = home.root / "builds", blocks(text, "python")
    assert all((folder / name).is_file() for name in re.findall(r"^\| `(.*?)`", text, re.MULTILINE))
    (folder / "autoloop_source_builds.py").write_text(code)
    (folder / "tests/test_autoloop_source_builds.py").write_text(tests)
    argv = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True, check=False)
    assert "2 passed" in done.stdout, done.stdout

    install_in(home, "source_builds", code)
    with HTTPServer(("127.0.0.1", 0), BuildServer) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        entry = blocks(text, "toml")[0].replace(
            "https://ci.example", f"http://127.0.0.1:{server.server_port}"
        )
        home.configure(f'agent = "demo"\n{entry}')
        home.env["CI_TOKEN"] = "the-token"
        home.start()
        assert [(run["rule"], run["subject"]) for run in home.ended_runs(1)] == [("explain", "build/7")]
        server.shutdown()


def call(name, function):
    given = [key for key in inspect.signature(function).parameters if key != "self"]
    return f"`{name}({', '.join(given)})`"


def entries(name, thing):
    """What the reference must hold for it: a call with its parameters, or else a name."""
    if inspect.isfunction(thing):
        return [call(name, thing)]
    if not inspect.isclass(thing) or issubclass(thing, Exception | api.Settings):
        return [f"`{name}`"]
    if hasattr(thing, "_fields"):
        return [call(name, thing)]
    members = inspect.get_annotations(thing) | vars(thing)
    return [f"`{name}`"] + [
        call(key, member) if inspect.isfunction(member) else f"`{key}`"
        for key, member in members.items()
        if not key.startswith("_")
    ]


@pytest.mark.parametrize("name", api.__all__)
def test_the_reference_has_all_of_the_api(name):
    assert not [entry for entry in entries(name, getattr(api, name)) if entry not in REFERENCE]


def test_the_reference_has_every_hook_and_all_of_the_testing_kit():
    wanted = [f"`{name}()`" for name in vars(hooks) if name.startswith("autoloop_")]
    assert len(wanted) == 4
    wanted += [
        f"`{name}`" if thing is testing.ContractError else call(name, thing)
        for name in testing.__all__
        for thing in [getattr(testing, name)]
    ]
    assert not [entry for entry in wanted if entry not in REFERENCE]


def test_every_setting_of_a_bundled_plugin_is_documented():
    text = "".join(path.read_text("utf-8") for path in PAGES)
    settings = [
        (descriptor.name, field.alias or key)
        for plugin in Plugins().every()
        for provided in plugin.provides.values()
        for descriptor in provided.values()
        for key, field in descriptor.settings.model_fields.items()
    ]
    assert settings and not [(use, key) for use, key in settings if not re.search(rf"[`\n]{key}(`| =)", text)]
