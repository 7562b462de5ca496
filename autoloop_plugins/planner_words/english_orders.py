"""How English gives an order about a loop."""

from dataclasses import replace
from typing import Any

from . import english_time
from .english import AT_ONCE, ENGLISH, NOT_URGENT, QUIET, TELL, URGENT
from .forms import (
    AGAIN,
    CADENCE,
    CHANGE,
    LATER,
    LENGTH,
    LOOP,
    MISSION,
    NAMED,
    REASON,
    SAID,
    SETTINGS,
    UNTIL,
    Form,
    Naming,
    Phrasebook,
    Questions,
    Slot,
    form,
)
from .grammar import say
from .names import MODEL, NAMED_AGENT, PROFILE

_LOOP = "(?:loop|job)"
_LOOPS = "(?:loops|jobs|(?:scheduled|recurring) (?:tasks|jobs))"
_MINE = "(?:all )?(?:of )?(?:my |the |our )?"
_ALL = f"everything|all|them all|all of them|every {_LOOP}|all (?:of )?(?:my |the )?{_LOOPS}|my {_LOOPS}"
_SHOW = "(?:show|list|display|view|see|give|get|read|open)(?: me)?"
_WHAT_IS = "what(?:'s| is|s)"
_SHELVED = "(?:archived|finished|deleted|old|past)"
_FINDINGS = "(?:archive|history|findings|(?:past |previous )?results|past (?:runs|rounds))"
_PAUSE = "pause|suspend|snooze"
_NOW = "(?:right )?now|right away|immediately"
_ONCE_MORE = "(?:again|once more|once again|one more time|an extra time)"
_ROUND = "(?:the |this |its )(?:current |running )?(?:run|round)"
_INTERRUPT = "interrupt|abort"
_BECAUSE = ",? ?(?:because|reason:)|:"
_SET = "change|switch|move|set|reschedule|update|shift"
_MISSION = "(?:mission|task|prompt|instructions?)"
_PRODUCTS = "(?:report|digest|summary|briefing|newsletter|roundup|forecast|update)s?"
_NOUNS = "loop|job|task|one|thing|checks?|checker|monitor|monitoring|watch|watcher|tracker|reminders?"
_WRONG = (
    "(?:(?:if|when|unless) (?:(?:something|anything|it)(?:'s| is| goes| looks| has gone)? "
    "(?:wrong|broken|breaks|fails|off|down|bad)|there(?:'s| is| are) (?:an? )?(?:problem|issue|error)s?"
    "|there(?:'s| is) something (?:wrong|to (?:tell|report|say)))"
    "|(?:on|about|of) (?:problems|failures?|errors))"
)
_EACH_TIME = "(?:after |on )?(?:every|each) (?:single )?(?:time|check|run|round)"
_AGENT = f"{NAMED_AGENT}(?:(?: with| and)? {MODEL})?"

_SETTINGS = (
    say(
        f"(?:only {TELL}|{TELL} only) (?!unless){_WRONG}"
        f"|(?:(?:don't|do not) {TELL}|{QUIET}) (?=unless){_WRONG}",
        tell="signal",
    ),
    say(f"always {TELL}(?: the results?)?|{TELL}(?: the results?)? {_EACH_TIME}(?: it runs)?", tell="always"),
    say(
        f"{TELL}(?<=me|us|ow) {AT_ONCE}(?: (?!unless){_WRONG})?|(?!unless){_WRONG},? {TELL} {AT_ONCE}",
        urgent=True,
    ),
    say(NOT_URGENT, urgent=False),
    say(URGENT, urgent=True, bare=True),
    say(f"(?:use|switch to) {_AGENT}"),
    say(f"(?:use|switch to) (?:the )?(?:model )?{MODEL}(?: model)?"),
    say(f"(?:use|switch to) the {PROFILE} profile"),
    say(f"(?:with )?{_AGENT}", bare=True),
    say(MODEL, bare=True),
    say(f"(?:the next )?(?P<length>{english_time.LENGTH})"),
)


def _pauses(*start: str | Slot, **fields: Any) -> tuple[Form, ...]:
    return (
        form("pause", *start, "until|till|til", UNTIL, **fields),
        form("pause", *start, "for", LENGTH, **fields),
        form("pause", *start, "for (?:now|a while|a bit|the moment)|temporarily", **fields),
    )


_LOOKING = (
    form("list", f"(?:{_SHOW} (?:a list of )?|what are )?{_MINE}(?:active |current |running )?{_LOOPS}"),
    form(
        "list",
        f"(?:what|which) {_LOOPS} (?:do (?:i|we) have(?: running)?|are (?:there|running|active|set up))",
    ),
    form("list", f"{_LOOP} list|(?:do i have |are there )?any {_LOOPS}(?: running)?|{_WHAT_IS} scheduled"),
    form(
        "list",
        f"(?:{_SHOW} )?{_MINE}(?:{_SHELVED} {_LOOPS}|archived(?: ones)?)(?: too| as well)?",
        archived=True,
    ),
    form(
        "list", f"{_SHOW} {_MINE}{_LOOPS},? (?:including|with) (?:the )?{_SHELVED}(?: ones)?", archived=True
    ),
    form("read", "how(?:'s| is|s)", SAID, "(?:doing|going|getting on|coming along|looking)?", chatty=True),
    form(
        "read",
        f"(?:(?:{_WHAT_IS}|{_SHOW}) )?(?:the )?(?:status|state|details) (?:of|for|on)",
        SAID,
        chatty=True,
    ),
    form("read", f"(?:{_WHAT_IS}|{_SHOW})?", SAID, "status", chatty=True),
    form(
        "read",
        f"{_WHAT_IS} (?:up|going on|happening) with|status|check on|tell me about|{_SHOW}",
        NAMED,
        of_things=True,
    ),
    form("read", "did|has", NAMED, "run(?: yet)?"),
    form("read", "is", SAID, "(?:still )?(?:running|active|paused)", chatty=True),
    form("read", "when (?:does|will)", SAID, "(?:run next|next run|run again|run)", chatty=True),
    form("history", f"(?:{_SHOW})?", SAID, _FINDINGS, chatty=True),
    form("history", f"(?:{_SHOW} )?(?:the )?{_FINDINGS} (?:of|for|from)", SAID, chatty=True),
    form(
        "history",
        "what(?:'s| has| did)",
        SAID,
        "(?:found|find|learned|turned up)(?: out)?(?: so far)?",
        chatty=True,
    ),
)
_STEERING = (
    # With no loop named, "please stop" and "can you stop?" are likelier about the talk.
    form("archive", "^stop", LOOP),
    form("archive", "stop", SAID, f"(?:{_NOW}|for good|permanently)?"),
    form("archive", "stop running|cancel|end|shut down", SAID, "(?:for good)?"),
    form("archive", "archive|delete|remove|get rid of", SAID, of_things=True),
    form("archive", "(?:i|we) (?:don't|do not) need", NAMED, "any ?more", of_things=True),
    form("archive", "(?:i|we) no longer need", NAMED, of_things=True),
    form("pause", _PAUSE, LOOP),
    form("pause", "put", SAID, "on (?:hold|pause)"),
    *_pauses(f"{_PAUSE}|stop", LOOP),
    *_pauses("hold", NAMED),
    *_pauses("put", SAID, "on (?:hold|pause)"),
    form("pause", _PAUSE, _ALL, loop="*"),
    *_pauses(f"{_PAUSE}|stop", _ALL, loop="*"),
    form("resume", "resume|un-?pause", LOOP),
    form("resume", "continue", NAMED),
    form("resume", "resume|un-?pause", _ALL, loop="*"),
    form("restart", "re-?start|re-?activate|re-?enable", LOOP),
    form("restart", "start", SAID, "(?:up )?again|back up"),
    form("restart", "turn|switch", SAID, "back on"),
    form("restore", "restore|un-?archive|revive|bring back", SAID, of_things=True),
    form("restore", "bring", SAID, "back"),
    form("interrupt", _INTERRUPT, SAID, f"(?:{_NOW})?"),
    form("interrupt", "interrupt"),
    form("interrupt", _INTERRUPT, SAID, _BECAUSE, REASON),
    form("interrupt", f"(?:{_INTERRUPT}|stop|cancel|kill) {_ROUND}", LOOP),
    form("interrupt", f"(?:{_INTERRUPT}|stop|cancel|kill) {_ROUND} of", SAID),
    form("interrupt", f"{_INTERRUPT}|stop|cancel|kill", NAMED, "current (?:run|round)"),
)
_ONE_MORE_RUN = (
    form(
        "reschedule", "run|trigger", LOOP, f"(?:(?:{_ONCE_MORE}|once) )?(?:{_NOW})|{_ONCE_MORE}", when="now"
    ),
    form("reschedule", "re-?run", SAID, f"(?:{_NOW})?", when="now"),
    form("reschedule", f"{_ONCE_MORE},? (?:{_NOW})", LOOP, when="now"),
    form("reschedule", f"{_ONCE_MORE}|one more (?:run|round)", LOOP, AGAIN),
    form("reschedule", "run|do", SAID, f"{_ONCE_MORE}", AGAIN),
    form("reschedule", "run", LOOP, _ONCE_MORE, AGAIN),
    form("reschedule", "re-?run", SAID, AGAIN),
    form("reschedule", "run", SAID, LATER),
)
_EDITING = (
    form("edit", "make|have", SAID, "(?:run)?", CHANGE),
    form("edit", _SET, SAID, "(?:schedule |time |agent |model )?to(?: run)?", CHANGE),
    form("edit", f"(?:{_SET})(?: the (?:schedule|time|agent|model))? to", LOOP, CHANGE),
    form("edit", f"(?:{_SET}) the (?:schedule|time|agent|model) (?:of|for)", SAID, "to", CHANGE),
    form("edit", "run", SAID, CADENCE),
    form("edit", NAMED, "(?:should run)?", CADENCE),
    form("edit", "(?:for)?", LOOP, SETTINGS),
    form("edit", SETTINGS, "for|on|about", SAID),
    form("edit", "mark", SAID, f"(?:as )?{URGENT}", urgent=True),
    form("edit", NAMED, f"is {URGENT}", urgent=True),
    form("edit", SAID, f"(?:is |'s ){NOT_URGENT}|isn't urgent(?: any ?more)?", urgent=False, chatty=True),
    form("edit", "change|set|update", SAID, f"{_MISSION}(?: to:?|:)", MISSION),
    form("edit", f"(?:change|set|update) the {_MISSION} (?:of|for)", SAID, "to:?", MISSION),
    form("edit", "(?:change|set|update) the mission", LOOP, "to:?", MISSION),
)

ENGLISH_ORDERS = Phrasebook(
    language=replace(
        ENGLISH,
        phrases=(*english_time.PHRASES, *_SETTINGS),
        glue=r"[ ,;]|\b(?:and|instead)\b",
    ),
    forms=(*_LOOKING, *_STEERING, *_ONE_MORE_RUN, *_EDITING),
    naming=Naming(
        around="(?P<core>.+?)(?:'s)?[,:]? ?",
        it=f"its?|this|(?:this|that) (?:one|{_LOOP})",
        the_loop=f"(?:the|my) {_LOOP}",
        number=f"(?:the )?(?:{_LOOP} (?:#|j|no\\.? ?|number )?|#j?|j)(?P<number>[0-9]{{1,9}})(?: {_LOOP})?",
        described=(
            f"(?:the |my |our |that )?(?P<words>.+) (?P<noun>{_NOUNS}|{_PRODUCTS})",
            f"(?:the|my) (?P<noun>{_LOOP}|one) (?:about|for|on|that (?:checks|watches)) "
            "(?:the )?(?P<words>.+)",
        ),
        jobs="job|task",
        products=_PRODUCTS,
        vague=(
            "the|an?|my|me|this|that|it|in|on|of|to|for|and|or|if|is|no|not|all|any|each|every"
            "|other|another|same|first|second|third|last|latest|next|previous|new|old|current|only|one"
            "|whole|wrong|right|running|active|paused|failed|failing|broken|slow|big|small|check|tell"
        ),
    ),
    opening=(
        r"(?:please|pls|plz|kindly|ok|okay|hey|hi|thanks|thank you|actually|just|now|also|and|from now on"
        r"|let's|go ahead and|you can|(?:can|could|would) you"
        r"|i(?:'d| would) like (?:you )?to|i want (?:you )?to)[,.!]? "
    ),
    closing=r" (?:please|pls|plz|thanks|thank you|thx|for me|from now on)",
    request=r"\b(?:can|could|would) you\b",
    task=(
        r"^(?!(?:something|anything|what|whatever|be|include|also|only|not"
        r"|that|this|it|the|an?|use|say|mention)\b)"
        r"\S+ \S"
    ),
    further=(
        r"[;?]|[.!] |\b(?:then|but|unless|instead)\b|, if\b"
        r"|(?:,|\band|\bso) (?:please )?(?:make|move|run|re-?run|pause|stop|resume|restart|change|use|try)\b"
    ),
    questions=Questions(
        which="Which loop do you mean? ",
        no_such="There is no loop {id}. Which one do you mean?",
        no_loops="There are no loops yet. What do you mean?",
        bad_time="That time has passed or does not exist. When do you mean?",
    ),
)
