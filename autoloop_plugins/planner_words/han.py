"""What the Japanese and Chinese tables share."""

from .grammar import say
from .names import ZONE

NUMERAL = "[0-9〇零一二两俩三四五六七八九十]"
NUMBER = r"(?:[0-9]{1,6}(?:\.[0-9]{1,3})?|[〇零一二两俩三四五六七八九十]{1,3})"
STOP = r"[,;!? ]|[.:](?![a-z0-9])|(?<![0-9]):|[()]"
# There are no word boundaries, but a phrase never begins or ends within a Latin word or a number.
EDGES = (r"(?!(?<=[a-z0-9.#])[a-z0-9])", r"(?!(?<=[a-z0-9])[a-z0-9%])")
FULL_DATE = say(r"(?P<year>20[0-9]{2})[-/](?P<month>[0-9]{1,2})[-/](?P<monthdays>[0-9]{1,2})")
LATIN_ZONE = say(f"(?P<zone>{ZONE})(?:時間|时间)?")
LATIN_SUSPECT = r"(?<![a-z])(?:every|hourly|until|tomorrow|today|tonight|weekdays?|minutes?|hours?)(?![a-z])"
