"""For agents of any make: read their output and settings, class their failures, fence their file tools."""

from .failures import crashed, kind_of, one_line
from .gate import Gate, real, within
from .instructions import instructed, read_instructions
from .reading import amount, pick, tokens
from .user_settings import lenient_json, merged, read_user_settings

__all__ = [
    "Gate",
    "amount",
    "crashed",
    "instructed",
    "kind_of",
    "lenient_json",
    "merged",
    "one_line",
    "pick",
    "read_instructions",
    "read_user_settings",
    "real",
    "tokens",
    "within",
]
