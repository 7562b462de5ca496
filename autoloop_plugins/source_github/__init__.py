"""GitHub as a source: polling, webhooks, and replies."""

from functools import partial

from autoloop_core.api import Descriptor, Source, hookimpl
from autoloop_core.api.forge import ForgeSettings, ForgeSource

from .forge import GitHub

AUTOLOOP_API = 1


@hookimpl
def autoloop_sources() -> list[Descriptor[Source]]:
    profile = {"GH_TOKEN": "command:gh auth token"}
    return [Descriptor("github", ForgeSettings, partial(ForgeSource, GitHub), profile)]
