"""What the common coding agents take instructions, settings and hooks from in a repository.

An entry may name any agent, so the list is the same as for the command-line agents.
"""

STEERING_FILES = (
    *("AGENTS.md", "AGENTS.override.md", ".agents", ".codex", ".mcp.json"),
    *("CLAUDE.md", "CLAUDE.local.md", ".claude", "GEMINI.md", ".gemini", "QWEN.md", ".qwen"),
    *(".cursor", ".cursorrules", ".windsurf", ".windsurfrules", ".clinerules", ".aider.conf.yml"),
    *(".opencode", "opencode.json", "opencode.jsonc", ".vscode/mcp.json"),
    *(".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/hooks"),
)
