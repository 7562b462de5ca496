"""What the common coding agents take instructions, settings and hooks from in a repository.

The list is one for all of them, since a `command` agent may be any, and a rule's agent may be swapped.
"""

STEERING_FILES = (
    *("AGENTS.md", "AGENTS.override.md", ".agents", ".codex", ".mcp.json"),
    *("CLAUDE.md", "CLAUDE.local.md", ".claude", "GEMINI.md", ".gemini", "QWEN.md", ".qwen"),
    *(".cursor", ".cursorrules", ".windsurf", ".windsurfrules", ".clinerules", ".aider.conf.yml"),
    *(".opencode", "opencode.json", "opencode.jsonc", ".vscode/mcp.json"),
    *(".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/hooks"),
)
