"""The check of each parser. It takes any bytes, and says whether they were "accepted" or "refused"."""

from importlib import import_module

FAMILIES = {
    "core": ("event", "report"),
    "agents": ("claude", "codex", "gemini", "opencode", "qwen", "acp"),
    "chats": ("feishu_frames", "feishu", "dingtalk", "wecom", "ntfy"),
    "forges": ("github", "gitlab"),
    "words": ("schedule", "request", "order"),
}
TARGETS = {target: family for family, targets in FAMILIES.items() for target in targets}


def check_of(target):
    """Only its own family is imported, since each pathological case starts a process."""
    return getattr(import_module(f"{__package__}.{TARGETS[target]}"), f"check_{target}")
