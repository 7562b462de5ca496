"""The manual is held to the product."""

import json
import re

import pytest
from typer.main import get_command

from autoloop_core.cli.main import build
from autoloop_core.host.config import schema
from autoloop_core.host.config.compiler import compile_file
from autoloop_core.host.plugins import Plugins
from autoloop_core.model.config import Limits
from autoloop_core.model.report import Report
from autoloop_core.system.home import Home
from tests.support.manual import BLOCKS, FENCED, PAGES, ROOT, SECTIONS, blocks, page
from tests.support.plugins import install, install_in

CONFIGS = [(block.section, block.text) for block in BLOCKS if block.language == "toml"]
CONFIGS += [(path.name, path.read_text("utf-8")) for path in sorted(ROOT.glob("examples/*"))]
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def prose(path):
    return re.sub(FENCED, "", path.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def test_every_command_and_option_is_documented():
    text = page("commands.md").partition("## JSON")[0]
    for name, command in get_command(build()).commands.items():
        for inner, leaf in getattr(command, "commands", {"": command}).items():
            (row,) = (
                line for line in text.splitlines() if re.match(rf"\| `{f'{name} {inner}'.strip()}[ `]", line)
            )
            options = {param.opts[0] for param in leaf.params if param.opts[0].startswith("-")} - {"--json"}
            assert not [option for option in options if option not in row], row
            takes_json = any("--json" in param.opts for param in leaf.params)
            assert takes_json != (f"`{name}`" in re.search("All but (.*) take `--json`", text)[1]), name


@pytest.mark.parametrize(
    "table", [schema.ConfigFile, schema.RuleTable, schema.LoopsTable, schema.LimitsTable]
)
def test_every_key_is_documented(table):
    text = page("configuration.md") + page("limits.md")
    assert not [key for key in table.model_fields if not re.search(rf"`\[?{key}[`.\]]", text)]


def test_the_documented_limits_are_the_defaults(tmp_path):
    rows = re.findall(r"^\| `(\w+)` \| `?([^|`]+?)`? \|", page("limits.md"), re.MULTILINE)
    stated = "[limits]\n" + "".join(f"{key} = {value}\n" for key, value in rows)
    assert len(rows) == len(Limits._fields)
    assert compile_file(Home.at(tmp_path), stated.encode(), Plugins()).config.limits == Limits()


def test_every_key_of_a_report_is_documented():
    assert not [key for key in set(Report._fields) - {"monitors"} if f"`{key}`" not in page("runs.md")]


@pytest.mark.parametrize("text", [pytest.param(text, id=name) for name, text in CONFIGS])
def test_every_configuration_compiles(tmp_path, monkeypatch, text):
    (tmp_path / "code/widget/.git").mkdir(parents=True)
    (tmp_path / "code/widget/.git/HEAD").write_text("ref: refs/heads/main\n")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    install(tmp_path / "site", "source_builds", blocks(page("plugin-tutorial.md"), "python")[0])
    monkeypatch.syspath_prepend(tmp_path / "site")
    whole = text if text.startswith("agent = ") or "\nagent = " in text else f'agent = "demo"\n{text}'
    assert compile_file(Home.at(tmp_path / "home"), whole.encode(), Plugins()).problems == []


def test_every_block_is_of_a_kind_that_is_checked():
    """Shell blocks are run in test_doc_commands.py, and Python in test_author_docs.py and below."""
    assert {block.language for block in BLOCKS} <= {"sh", "console", "toml", "json", "python"}
    assert all(json.loads(block.text) for block in BLOCKS if block.language == "json")


@each_page
def test_no_command_hides_in_an_indented_block(path):
    hidden = r"^ +(?:```(?!autoloop|$)|(?:\$|autoloop|python3?|pipx?|pytest|uv|curl|\.ci/\S+) ).*"
    assert not re.findall(hidden, prose(path), re.MULTILINE)


@each_page
def test_commands_and_paths_in_the_text_exist(path):
    root = get_command(build())
    for mention in re.findall(r"`autoloop ([^`]+)`", prose(path)):
        command, words = root, mention.split()
        while words and hasattr(command, "commands"):
            assert words[0] in command.commands, mention
            command = command.commands[words.pop(0)]
        options = {option for param in command.params for option in param.opts}
        assert {word for word in words if word.startswith("--")} <= options, mention
    named = re.findall(r"`((?:tests|examples|\.ci|\.github)/[\w./-]*)`", prose(path))
    # The tutorial names the files of the plugin that it makes.
    assert path.stem == "plugin-tutorial" or not [name for name in named if not (ROOT / name).exists()]


def test_the_example_plugin_works(home):
    install_in(home, "source_greeting", blocks(page("plugins.md"), "python")[0])
    home.configure_stub(tables='[sources.greeting]\nwho = "world"')
    home.start()
    assert home.call("r1")["input"]["events"][0]["data"] == {"who": "world"}


@each_page
def test_links_lead_somewhere_and_the_readme_lists_each_page(path):
    for file, anchor in re.findall(r"\]\(([^)#:]*)(#[^)]*)?\)", prose(path)):
        target = path.parent / (file or path.name)
        assert target.exists() and (not anchor or target.name + anchor in SECTIONS), file + anchor
    assert path == PAGES[0] or f"(docs/{path.name}) |" in PAGES[0].read_text("utf-8")
