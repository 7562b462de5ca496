"""How English says when."""

from .grammar import (
    DAY,
    HOUR,
    LAST,
    MINUTE,
    WEEK,
    WEEKEND,
    WORKDAYS,
    Words,
    numbered,
    one_of,
    say,
    table,
    unnamed,
)
from .names import ABBREVIATIONS, ENGLISH_PLACES, ZONE

_SMALL = numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    0,
)
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_ORDINALS = {**numbered("first second third fourth fifth", 1), "last": LAST, "final": LAST}
_MONTHS = numbered(
    "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sept|sep "
    "october|oct november|nov december|dec",
    1,
)
_DAYS = numbered(
    "monday|mon tuesday|tues|tue wednesday|weds|wed thursday|thurs|thur"
    "|thu friday|fri saturday|sat sunday|sun",
    0,
)
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), MINUTE),
    **dict.fromkeys(("quarter hour", "quarter of an hour"), 15 * MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR),
    **dict.fromkeys(("d", "day", "days"), DAY),
    **dict.fromkeys(("w", "week", "weeks"), WEEK),
    **dict.fromkeys(("fortnight",), 2 * WEEK),
}
_PARTS = table(am="am|a.m.|a.m", pm="pm|p.m.|p.m|afternoon", morning="morning", night="evening|night")

NUMBER = (
    rf"(?:[0-9]{{1,6}}(?:\.[0-9]{{1,3}})?|{one_of(_TENS)}"
    rf"(?:[ -]{one_of(list(_SMALL)[1:10])})?|{one_of(_SMALL)})"
)
WEEKDAY, MONTH = one_of(_DAYS), one_of(_MONTHS)
_UNIT, _LONG_UNIT = one_of(_UNITS), one_of(unit for unit in _UNITS if len(unit) > 2)
_TERM = rf"{NUMBER}(?: and a half)?[ -]?{_UNIT}(?![a-z])"
LENGTH = rf"(?:(?:{_TERM}|(?:half[ -])?(?:an? )?{_LONG_UNIT})(?:(?: and | )?{_TERM}){{0,3}}(?: and a half)?)"
_AND = r"(?:,? (?:and|&) |, ?| ?[/&+] ?)"
_PART = "(?:morning|afternoon|evening|night)"
_CLOCK = (
    r"(?P<named>noon|midday|midnight)"
    r"|(?:(?:a )?(?P<fraction>half|quarter|five|ten|twenty) (?:past|after|(?P<before>to)) )?"
    rf"(?P<hour>[0-9]{{1,2}}|{one_of(list(_SMALL)[1:13])})"
    r"(?:[:. ](?P<minute>(?<! )[0-9]{2}|fifteen|thirty|forty[ -]five))?(?: o'?clock)?"
    rf"(?: ?(?P<meridiem>[ap]\.m\.?|[ap]m))?(?: (?:in the|at) (?P<part>{_PART}))?"
)
_TIME = rf"(?:(?:12 )?(?:noon|midnight)|{unnamed(_CLOCK)})"
_TIMES = rf"{_TIME}(?:{_AND}(?:(?:again )?at )?{_TIME}){{0,7}}"
_PLAINLY_A_TIME = (
    r"(?=noon|midday|midnight|half past|quarter|[0-9]{1,2}(?::[0-9]{2}|(?:\.[0-9]{2})? ?[ap]\.?m| o'?clock))"
)
PLAIN_TIME = _PLAINLY_A_TIME + _TIME
_DAY_LIST = rf"{WEEKDAY}s?(?:(?:{_AND}| ?- ?| (?:to|through|thru) | ){WEEKDAY}s?){{0,6}}"
_DATE = r"(?:[0-9]{1,2}(?:st|nd|rd|th)|first)"
_NTH = rf"(?:{one_of(_ORDINALS)}|[1-9](?:st|nd|rd|th))"
_YEAR = r"(?:,? (?P<year>20[0-9]{2}))?"
_MONTHLY = "(?:of )?(?:the|each|every) month"
_EVERY = "(?:every|each)(?: single)?"

_DATES = (
    say(rf"(?:on )?(?P<month>{MONTH})\.? (?:the )?(?P<monthdays>{_DATE}|[0-9]{{1,2}}){_YEAR}"),
    say(rf"(?:on )?(?:the )?(?P<monthdays>{_DATE}|[0-9]{{1,2}}) (?:of )?(?P<month>{MONTH}){_YEAR}"),
    say(r"(?:on )?(?P<year>20[0-9]{2})-(?P<month>[0-9]{2})-(?P<monthdays>[0-9]{2})"),
    say(r"(?:on )?the (?P<monthdays>[0-9]{1,2}(?:st|nd|rd|th))"),
    say(rf"(?:on )?(?P<weekdays>{WEEKDAY}) next week", week=1),
    say(rf"(?:on |this (?:coming )?)?(?P<weekdays>{WEEKDAY})"),
    say(rf"next week(?= (?:on )?{WEEKDAY})", week=1),
    say(rf"next (?P<weekdays>{WEEKDAY})", week="coming"),
    say("(?:the )?day after tomorrow", offset=2),
    say("tomorrow", offset=1),
    say("(?:later )?today", offset=0),
    say("tonight", offset=0, part="night"),
    say("yesterday", offset=-1),
)
_ONE_DAY = unnamed(*(phrase.pattern for phrase in _DATES))

WORDS = Words(
    number=NUMBER,
    numbers={**_SMALL, **_TENS, **_ORDINALS, **_MONTHS, "half": 30, "quarter": 15, "once": 1, "twice": 2},
    units=_UNITS,
    weekdays=_DAYS,
    parts=_PARTS,
    zones=ABBREVIATIONS | ENGLISH_PLACES,
    clock=rf"(?:12 (?=noon|midnight))?(?:{_CLOCK})",
    doubtful_hours=range(1, 7),
)
PHRASES = (
    say(rf"(?:(?:once |repeat |repeating )?{_EVERY}|once (?:an?|per)) (?P<every>{LENGTH})"),
    say(rf"at (?P<every>{LENGTH}) intervals"),
    say(r"^(?P<every>(?:[0-9]{1,3}[smhd]){1,2})(?=[,:]? (?:check|run|poll|watch|ping|look|see|review) )"),
    say("hourly|on an hourly basis", every=HOUR),
    say("half-hourly", every=30 * MINUTE),
    say("daily|everyday|on a daily basis", every=DAY),
    say("nightly", every=DAY, part="night"),
    say("weekly|on a weekly basis", every=WEEK),
    say("every other hour", every=2 * HOUR),
    say("every (?:other|second) day|on alternate days", every=2 * DAY),
    say("every (?:other|second) week|fortnightly", every=2 * WEEK),
    say(rf"every other (?P<weekdays>{WEEKDAY})", every=2 * WEEK),
    say(f"monthly|{_EVERY} month|once a month", months=1),
    say(f"yearly|annually|{_EVERY} year|once a year", months=12),
    say(rf"{_EVERY} (?P<part>{_PART})", every=DAY),
    say(rf"(?:on )?{_EVERY} (?P<weekdays>{_DAY_LIST})", repeats=True),
    *_DATES,
    say(rf"(?:only )?(?:on |from )?(?P<weekdays>{_DAY_LIST})(?: only)?", repeats=True),
    say(
        rf"(?:only )?(?:on |{_EVERY} )?(?:week|work|working |business )days?(?: only)?",
        weekdays=WORKDAYS,
        repeats=True,
    ),
    say(
        rf"(?:only )?(?:(?:on |at )?weekends|{_EVERY} weekend(?: day)?)(?: only)?",
        weekdays=WEEKEND,
        repeats=True,
    ),
    say(
        rf"(?:on )?(?:the |{_EVERY} )?(?P<nth>{_NTH}"
        rf"(?:{_AND}{_NTH}){{0,3}}) (?P<weekdays>{WEEKDAY})s? {_MONTHLY}",
        months=1,
    ),
    say(rf"(?:monthly|{_EVERY} month),? on the (?P<nth>{_NTH}) (?P<weekdays>{WEEKDAY})", months=1),
    say(
        rf"(?:on )?(?:the |{_EVERY} )?(?P<monthdays>(?:{_DATE}|last)"
        rf"(?:{_AND}(?:the )?(?:{_DATE}|last)){{0,5}})"
        rf"(?: days?)? {_MONTHLY}",
        months=1,
    ),
    say(rf"on the (?P<monthdays>(?:{_DATE}|last(?= day))(?:{_AND}(?:the )?{_DATE}){{0,5}})(?: day)?"),
    say(rf"{_EVERY} (?P<month>{MONTH}) (?P<monthdays>{_DATE}|[0-9]{{1,2}})", months=12),
    say(rf"(?:except|excluding|but not)(?: on| for)? (?P<excepted>{_DAY_LIST})"),
    say(rf"(?:every |on |either )?{WEEKDAY}s? or (?:maybe )?{WEEKDAY}s?", undecided=True),
    say("at (?P<clocks>(?:12 )?midnight)", midnight=True),
    say(rf"(?:at |@ ?|{_PLAINLY_A_TIME})(?P<clocks>{_TIMES})(?: sharp)?"),
    say(rf"twice (?:a day|daily),? at (?P<clocks>{_TIME} and (?:at )?{_TIME})", every=DAY),
    say(rf"this (?P<part>{_PART})", offset=0),
    say(rf"(?:in the )?(?P<part>{_PART})s?"),
    say("on the hour", past=(0,), every=HOUR),
    say("at the top of (?:the|every|each) hour", past=(0,), every=HOUR),
    say(rf"at (?P<past>{NUMBER}|half|quarter)(?: minutes)? past(?: (?:the|every|each) hour)?", every=HOUR),
    say(r"at (?::|minute )(?P<past>[0-9]{1,2}(?:(?:,| and) :[0-9]{2}){0,3})"),
    say(rf"(?:from |{_PLAINLY_A_TIME})(?P<window>{_TIME}(?: (?:to|until|till) | ?- ?){_TIME})"),
    say(rf"between (?P<window>{_TIME} and {_TIME})"),
    say(rf"(?:in|after) (?P<delay>{LENGTH})(?: from now|'? time)?"),
    say(rf"(?P<delay>{LENGTH}) from now"),
    say(rf"(?:in )?(?P<zone>{ZONE})(?: time)?"),
    say(rf"(?:in )?(?P<zone>{one_of(ENGLISH_PLACES)}) time(?: ?zone)?"),
    say(r"(?P<zone>eastern|pacific)"),
    say(rf"(?:(?:starting|beginning)(?: from)?|from) (?P<since>{_ONE_DAY})(?: on(?:wards?)?(?=,|$))?"),
    say(
        rf"(?:until|till|til|through|(?:stop|stopping|ending)(?: at| after)?) "
        rf"(?P<until>{_ONE_DAY}(?: (?:at )?{_TIME})?"
        rf"|{_PLAINLY_A_TIME}{_TIME}(?: (?:today|tonight|tomorrow))?)"
    ),
    say(rf"(?:for(?: the next)?|(?:stop|stopping) after) (?P<span>{LENGTH})"),
    say(
        rf"(?:(?:only|just|at most|up to|max|for|a total of|"
        rf"(?:stop|stopping) after|(?:do|run|repeat) (?:it|this)) )?"
        rf"(?P<times>{NUMBER}(?= (?:times|runs|rounds|checks))|twice)(?: (?:times|runs|rounds|checks))?"
        r"(?: (?:only|in total|total|in all|at most|max)|,? (?:and )?then stop)?"
    ),
    say(
        r"(?:starting|start|beginning|begin) (?:right now|now|immediately|right away)"
        r"|(?:also )?(?:run|do) (?:it|one|the first one)(?: once)? (?:right )?now(?: too| as well)?",
        start_now=True,
    ),
    say(r"(?:right )?now,? and(?: then)?(?= every| hourly| daily)", start_now=True),
)
