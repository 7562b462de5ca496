"""For agents of any make: read their output and settings, class their failures, fence their file tools."""

from .failures import LONGEST_MESSAGE, crashed, failure_of, kind_of, result_of
from .gate import Gate, real, within
from .instructions import instructed, read_instructions
from .reading import amount, tokens
from .streamed import Streamed
from .user_settings import agent_home, expand_home, lenient_json, merged, read_user_settings

__all__ = [
    "LONGEST_MESSAGE",
    "Gate",
    "Streamed",
    "agent_home",
    "amount",
    "crashed",
    "expand_home",
    "failure_of",
    "instructed",
    "kind_of",
    "lenient_json",
    "merged",
    "read_instructions",
    "read_user_settings",
    "real",
    "result_of",
    "tokens",
    "within",
]
