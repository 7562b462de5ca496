"""The manual's table names the agents that this suite runs, at the versions that it runs."""

import json
import re

from autoloop_plugins import agent_acp, agent_cli
from autoloop_plugins.agent_acp.presets import PRESETS
from tests.support.real_agents import PREFIX
from tests.support.real_others import ADAPTED, CLIS, MANUAL, on


def rows():
    table = MANUAL.read_text("utf-8").partition("\n## ")[0]
    return {
        name: cells.split(" | ") for name, cells in re.findall(r"^\| `(\w+)` \| (.*) \|$", table, re.M)[1:]
    }


@on(*CLIS)
def test_the_table_has_the_version_that_is_installed(agent):
    installed = json.loads((PREFIX / "node_modules" / agent.package / "package.json").read_bytes())
    _, version, shell, reports = rows()[agent.name]
    assert version == installed["version"]
    assert (shell == "sandboxed", "cost" in reports) == (agent.sandboxed, agent.gives_cost)


def test_every_agent_has_a_row_and_every_tested_one_is_in_this_suite():
    provided = [*agent_cli.autoloop_agents(), *agent_acp.autoloop_agents()]
    assert rows().keys() == {descriptor.name for descriptor in provided}
    assert {name for name, cells in rows().items() if cells[1][0].isdigit()} == CLIS.keys()
    assert {f"{name}-acp" for name in PRESETS} == ADAPTED.keys() - CLIS.keys()


def test_every_setting_is_documented():
    provided = [*agent_cli.autoloop_agents(), *agent_acp.autoloop_agents()]
    keys = {key for descriptor in provided for key in descriptor.settings.model_fields}
    assert [
        key for key in keys if not re.search(rf"`{key}`|^{key} = ", MANUAL.read_text("utf-8"), re.M)
    ] == []
