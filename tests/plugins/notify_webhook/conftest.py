from contextlib import ExitStack, closing

import pytest

from autoloop_plugins.notify_webhook import Webhook, WebhookSettings
from tests.support.fake_webhooks import FakeWebhooks
from tests.support.notifier_context import NotifierContext
from tests.support.ntfy import Ntfy


@pytest.fixture
def fake():
    with closing(FakeWebhooks()) as made:
        yield made


@pytest.fixture
def serve(tmp_path):
    """Starts an ntfy server with these settings."""

    def start(**settings):
        server = Ntfy(tmp_path, **settings)
        stack.enter_context(closing(server)).start()
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture
def make(monkeypatch):
    """Gives a notifier for a URL, and its context."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def made(url, kind=None, token=None):
        settings = WebhookSettings(webhook="env:URL", format=kind, token=token and "env:TOKEN")
        return Webhook(settings), NotifierContext({"env:URL": url, "env:TOKEN": token})

    return made


def pytest_itemcollected(item):
    """ntfy's server is installed only on Linux."""
    if "serve" in item.fixturenames:
        item.add_marker("linux")
