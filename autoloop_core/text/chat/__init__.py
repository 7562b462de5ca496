"""The chat's own lines. Each language is a module with the same keys and placeholders."""

from importlib import import_module


def line(language: str, key: str, **words: object) -> str:
    template: str = import_module(f"{__name__}.{language}").LINES[key]
    return template.format_map(words)
