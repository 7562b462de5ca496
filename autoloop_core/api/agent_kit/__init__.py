"""For agents of any make: read their output and settings, class their failures, fence their file tools."""

from .failures import crashed, failure_of, kind_of, one_line, result_of
from .gate import Gate, real, within
from .instructions import instructed, read_instructions
from .reading import amount, pick, tokens
from .user_settings import agent_home, expand_home, lenient_json, merged, read_user_settings

__all__ = [
    "Gate",
    "agent_home",
    "amount",
    "crashed",
    "expand_home",
    "failure_of",
    "instructed",
    "kind_of",
    "lenient_json",
    "merged",
    "one_line",
    "pick",
    "read_instructions",
    "read_user_settings",
    "real",
    "result_of",
    "tokens",
    "within",
]
