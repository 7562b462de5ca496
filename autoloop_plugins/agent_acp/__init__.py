"""Agents that speak the Agent Client Protocol: each run is one child process and one prompt."""

from autoloop_core.api import Agent, Descriptor, hookimpl

from .agent import AcpAgent, AcpSettings

AUTOLOOP_API = 1


@hookimpl
def autoloop_agents() -> list[Descriptor[Agent]]:
    return [Descriptor("acp", AcpSettings, AcpAgent)]
