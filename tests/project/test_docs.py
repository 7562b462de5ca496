"""The manual is held to the product."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from autoloop_core.cli.main import build
from autoloop_core.host.config import schema
from autoloop_core.model.report import Report
from tests.support.plugins import install_in

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def test_every_command_and_option_is_documented():
    text = page("commands.md").partition("## JSON")[0]
    for name, command in get_command(build()).commands.items():
        for inner, leaf in getattr(command, "commands", {"": command}).items():
            (row,) = (
                line for line in text.splitlines() if re.match(rf"\| `{f'{name} {inner}'.strip()}[ `]", line)
            )
            options = {param.opts[0] for param in leaf.params if param.opts[0].startswith("-")} - {"--json"}
            assert not [option for option in options if option not in row], row


@pytest.mark.parametrize(
    "table", [schema.ConfigFile, schema.RuleTable, schema.LoopsTable, schema.LimitsTable]
)
def test_every_key_is_documented(table):
    text = page("configuration.md") + page("limits.md")
    assert not [key for key in table.model_fields if not re.search(rf"`\[?{key}[`.\]]", text)]


def test_every_key_of_a_report_is_documented():
    assert not [key for key in set(Report._fields) - {"monitors"} if f"`{key}`" not in page("runs.md")]


@pytest.mark.parametrize("name", ["README.md", "docs/configuration.md"])
def test_the_example_configuration_is_valid(home, name):
    (home.user / "code/widget").mkdir(parents=True)
    home.configure(blocks((ROOT / name).read_text("utf-8"), "toml")[0])
    assert home.json("check")["rules"]


def test_the_example_plugin_works(home):
    install_in(home, "source_greeting", blocks(page("plugins.md"), "python")[0])
    home.configure_stub(tables='[sources.greeting]\nwho = "world"')
    home.start()
    assert home.call("r1")["input"]["events"][0]["data"] == {"who": "world"}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere_and_the_readme_lists_each_page(path):
    links = re.findall(r"\]\(([^)#:]+)[)#]", path.read_text("utf-8"))
    assert not [link for link in links if not (path.parent / link).exists()]
    assert path == PAGES[0] or f"(docs/{path.name})" in PAGES[0].read_text("utf-8")
