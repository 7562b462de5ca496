"""mcp."""

from ..model.errors import AutoloopError

SDK = "mcp>=2.4,<3"


def mcp() -> None:
    """Give your own agent read-only tools, as an MCP server on stdio."""
    try:
        import mcp.server.mcpserver  # noqa: F401
    except ImportError:
        from ..system.installation import install_command

        raise AutoloopError(f"`mcp` needs the MCP SDK; install it with `{install_command(SDK)}`") from None
    from .mcp_server import build

    build().run("stdio")
