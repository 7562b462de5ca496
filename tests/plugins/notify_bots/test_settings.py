"""The chat platforms' settings, and their page."""

import re

import pytest

from autoloop_core.host.plugins import Plugins
from tests.support.manual import page


@pytest.mark.parametrize("use", ["feishu", "dingtalk", "wecom"])
def test_the_page_names_every_key(use):
    keys, text = Plugins().descriptor("notifier", use).settings.model_fields, page("bots.md")
    assert not [key for key in keys if f"`{key}`" not in text and f"\n{key} = " not in text]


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
