"""The chat platforms' settings, and their pages."""

import re
from pathlib import Path

import pytest

from autoloop_core.host.plugins import Plugins

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("use", ["feishu", "dingtalk", "wecom"])
def test_the_page_names_every_key_and_its_example_is_valid(home, use):
    page = (DOCS / f"{use}.md").read_text("utf-8")
    assert not [
        key for key in Plugins().descriptor("notifier", use).settings.model_fields if f"`{key}`" not in page
    ]
    home.configure(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0])
    home.run("check")


@pytest.mark.parametrize(
    ("use", "keys", "fix"),
    [
        ("wecom", {}, "give `webhook` to send to a group, or `bot_id` and `bot_secret`"),
        ("feishu", {"app_id": "cli_1"}, "`app_id` and `app_secret`"),
        ("feishu", {"webhook": "env:A", "app_secret": "env:B"}, "make two notifiers"),
        (
            "dingtalk",
            {"signing_secret": "env:A", "client_id": "a", "client_secret": "env:B"},
            "two notifiers",
        ),
        ("dingtalk", {"webhook": "https://example.com/?access_token=a"}, "a secret is not written here"),
        ("dingtalk", {"client_id": "env:ID", "client_secret": "env:B"}, "write the id itself"),
        ("wecom", {"bot_id": "a", "bot_secret": "env:B", "url": "https://example.com"}, "wss://"),
        ("feishu", {"app_id": "a", "app_secret": "env:B", "url": "https://me:pw@example.com"}, "no login"),
    ],
)
def test_wrong_settings_are_refused_with_the_fix(use, keys, fix):
    with pytest.raises(ValueError, match=re.escape(fix)):
        Plugins().descriptor("notifier", use).settings(**keys)


def test_a_fault_of_the_whole_table_names_its_place(home):
    home.configure('[notifiers.ops]\nuse = "wecom"\n')
    assert "notifiers.ops: give `webhook`" in home.refused("check")
