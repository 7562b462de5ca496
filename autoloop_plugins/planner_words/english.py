"""How English says all but when, and what in it belongs to the task."""

from . import english_time
from .english_time import LENGTH, MONTH, NUMBER, PLAIN_TIME, WEEKDAY
from .grammar import Language, keep, one_of, say
from .names import ENGLISH_PLACES, MODEL, NAMED_AGENT, PRODUCT, PROFILE

_STOP = r"[,;:.!?](?= |$)|[,;()]| ?-+ "
_ENDS_CLAUSE = rf"(?= ?(?:{_STOP}|$)| every | daily | hourly )"
_WITH = "(?:with|using|via|use|run (?:it|this) (?:with|on))"
TELL = (
    "(?:(?:tell|ping|notify|alert|message|warn|bother|wake|bug|disturb"
    "|text|email|update|contact|page|dm|inform)"
    " (?:me|us)|notify|alert|let (?:me|us) know|report(?: back| to me)?"
    "(?! on | about | for )|speak up|shout|say (?:something|anything|so)"
    "|send (?:me )?(?:an? )?(?:message|alert|notification|update|report|result)s?|hear (?:about it|from you))"
)
AT_ONCE = "(?:at once|immediately|right away|straight away|asap|as soon as possible|urgently)"
URGENT = "urgent"
NOT_URGENT = "(?:no longer urgent|not urgent(?: any ?more)?|non-urgent)"
_NOT_DENIED = "(?<!n't )(?<!not )(?<!never )(?<!need to )(?<!have to )"
_IF = "(?:if|when|on|about|for|in case|upon|once)"
_EACH_TIME = (
    "(?:(?:after |on )?(?:every|each) (?:single )?"
    "(?:time|check|run|round)|either way|regardless|no matter what)"
)
_OUTCOME = "(?: (?:the|of the|with the) (?:results?|outcome|status|output|numbers?|count))?"
QUIET = (
    "(?:(?:stay|keep|be|remain) (?:quiet|silent)|say nothing|silent|quiet"
    "|no (?:notifications?|alerts?|messages?))"
)
_CONFIRMATION = "(?:the |a |any )?confirm(?:ation|ing)?(?: step| prompt)?"
_GO_AHEAD = "(?:just (?:create it|set it up|do it|schedule it)|(?:just )?go ahead)"
_SPAN = rf"(?:{LENGTH}|(?:{NUMBER} |an? |few )?(?:months?|years?|days|weeks|hours|quarter))"
_PERIOD = rf"(?:day|night|week|weekend|month|quarter|year|morning|hour|{WEEKDAY})"
_RECENTLY = rf"(?:yesterday|today|overnight|(?:this|last|that) {_PERIOD})"
_YOU_CHOOSE = (
    "(?:you (?:can )?(?:decide|choose|pick|set|judge)|(?:decide|choose|pick|set|figure out|work out)"
    "|use your (?:own |best )?judge?ment (?:on|for|about))"
)
_NOUN_FOLLOWS = (
    r"(?= (?!(?:and|or|at|in|on|of|to|from|after|before|that|i|we|you"
    r"|mark|slot|window|period|span|stretch|basis|cycle|loop|limit|schedule|timer)\b)[a-z])"
)
_OF_A_PRODUCT = "(?:release|version|changelog|docs|api|status|outage|pric|usage|bill|cost|news)"
_PACE = "(?:interval|pace|cadence|timing|frequency|schedule|rhythm)s?"

_ABOUT_THE_LOOP = (
    say(
        rf"(?:{_WITH}|have|ask|get|let|agent:?|switch to) (?:the )?{NAMED_AGENT}(?: agent)?"
        rf"(?:(?: with| on| and|'s)? (?:the )?{MODEL}(?: model)?)?"
        "(?: to(?= ))?"
    ),
    say(rf"{NAMED_AGENT}(?=[,:] )"),
    say(
        rf"(?:(?:{_WITH}|(?<![a-z] )on|switch to) (?:the )?(?:model )?|(?:on )?model:? |(?<=\())"
        rf"{MODEL}(?: model)?(?: to(?= ))?"
    ),
    say(rf"(?:{_WITH}|under|in) (?:the |my )?{PROFILE} profile"),
    say(rf"(?:(?:{_WITH}|under) )?(?:the )?profile:? {PROFILE}"),
    say(
        rf"(?:{_GO_AHEAD},? )?(?:no {_CONFIRMATION}(?: (?:is )?(?:needed|required|necessary))?"
        rf"|skip {_CONFIRMATION}"
        rf"|(?:no need to|don't|do not|don't need to) (?:confirm|ask (?:me )?(?:for|to) {_CONFIRMATION})"
        rf"(?: (?:it|this|first|with me|the (?:plan|loop|schedule)))?|no need for {_CONFIRMATION}"
        rf"|(?:just )?(?:create|set|start|schedule) (?:it|this|the loop)"
        rf"(?: up)? without (?:asking(?: me)?|{_CONFIRMATION}))"
        rf"(?:,? {_GO_AHEAD})?{_ENDS_CLAUSE}",
        confirm=False,
    ),
    say(rf"^without {_CONFIRMATION}(?=[,:]? (?:every|daily|hourly|at|in|on) )", confirm=False),
    say(
        rf"{_YOU_CHOOSE} (?:(?:for )?yourself )?(?:how often|when"
        rf"(?= to (?:check|look))|(?:the|your own|your) {_PACE})"
        r"(?: to (?:check|look|poll)(?: again)?)?(?: yourself)?|at your own pace|self-paced|pace yourself"
        r"|(?:check(?:ing)? (?:back |again )?)?(?:as often as|whenever) you "
        r"(?:like|need|want|see fit|think (?:is )?(?:best|needed|necessary))"
        rf"|(?:the )?(?:{_PACE}|how often) is (?:up to you|your call)",
        paced=True,
    ),
)
_ABOUT_TELLING = (
    keep(
        rf"only (?:want to )?{TELL}(?= {_IF} )|{TELL},? (?:but )?only(?= {_IF} )"
        rf"|(?:don't|do not|no need to|never) {TELL}(?: anything)? "
        rf"(?:unless|if (?=nothing|all|everything|it's (?:fine|ok)|there's no)\w+)"
        rf"|{QUIET} (?:unless|otherwise|if|when)|otherwise,? {QUIET}"
        rf"|if (?:all|everything)(?:'s| is| looks) (?:well|fine|ok|good),? {QUIET}"
        rf"|only if(?= [^,;]{{1,60}}, {TELL})",
        tell="signal",
    ),
    keep(
        rf"(?<!n't )(?<!not )(?<!never )(?:always {TELL}(?! (?:if|when))"
        rf"|{TELL}{_OUTCOME} {_EACH_TIME}(?= ?(?:{_STOP}|$)| even)"
        rf"|{TELL}{_OUTCOME},? even (?:if|when)(?: nothing|(?= all| every| there| it)))",
        tell="always",
    ),
    keep(f"{_NOT_DENIED}(?:{TELL} {AT_ONCE}|{AT_ONCE} {TELL}(?<=me))", urgent=True),
    keep(
        f"only {TELL} {AT_ONCE}(?= {_IF} )|{TELL} {AT_ONCE},? (?:but )?only(?= {_IF} )",
        tell="signal",
        urgent=True,
    ),
    # Within a request the word may be the task's, so it counts only as a whole correction.
    keep(f"^(?:make it |it's |it is )?{URGENT}(?=[.!]?$)", urgent=True),
    keep(f"^(?:make it |it's |it is )?{NOT_URGENT}(?=[.!]?$)", urgent=False),
)
_ABOUT_LASTING = (
    keep("until|till", goal=True),
    keep(
        r"(?:over|for|in) the (?:coming|next (?:few|several|couple of)) "
        r"(?:weeks|months)|long[ -](?:term|running(?= tracker))|indefinitely"
        r"|(?:over|for) the long (?:term|haul|run)|on an ongoing basis|for (?:months|weeks)",
        lasting=True,
    ),
    keep(
        r"(?:build(?:ing)?(?: up)?|accumulat(?:e|ing)|refin(?:e|ing)|keep"
        r"(?:ing)?) (?:your |an? |the )?(?:own |running )?"
        r"(?:view|picture|understanding|knowledge|findings|insights?|assessment|opinion)(?: over time)?"
        r"|remember(?:ing)? what you(?:'ve| have)? (?:learn|learned|find|found)",
        learning=True,
    ),
    keep(
        r"(?:to|use|using|with|let|have) (?:background )?(?:helpers|sub-?agents|helper agents)", helpers=True
    ),
    keep(r"(?:start|set up|create) a (?:long-term )?tracker(?= for| on)", tracker=True),
    keep(rf"track(?= [^,;]{{1,80}} long[ -]term(?: and | ?(?:{_STOP}|$)))", tracker=True),
)
_PART_OF_THE_TASK = (
    keep(rf"(?:last|past|previous|preceding) {_SPAN}(?:'s?)?(?! of (?:the|each|every) )"),
    keep(rf"(?:(?:older|newer|more|less|longer|slower|faster|fewer) than|exceeds?|above|below) {_SPAN}"),
    keep(rf"(?:is|are|takes?|took|goes|gets|for|in) (?:over|under) {_SPAN}"),
    keep(rf"{_SPAN} (?:old|ago|of (?:logs|data|history|metrics|inactivity))"),
    keep(
        r"(?:idle|inactive|stale|untouched|open|stuck|waiting|pending|unanswered|unused|no activity|no reply"
        rf"|been \w+|(?:not|n't) (?:been )?\w+ed) (?:for|in) {_SPAN}"
    ),
    keep(
        rf"(?:expir\w+|due|renew\w+) (?:(?:within|in) (?:the next )?{_SPAN}"
        rf"|today|tomorrow|(?:this|next) {_PERIOD})"
    ),
    keep(rf"(?:today|tomorrow|yesterday|tonight|(?:the|this|last|next) (?:previous |coming )?{_PERIOD})'s"),
    keep(
        rf"(?:since|from|[a-z]{{3,20}}ed|did|made|sent|spent) {_RECENTLY}(?! at | [0-9])|overnight(?= [a-z])"
    ),
    keep(
        rf"(?:(?:the|an?|our|my) (?:{PLAIN_TIME}|{WEEKDAY}|(?=[0-9]){LENGTH}|{NUMBER}[ -](?:month|year))"
        rf"|{WEEKDAY}'s){_NOUN_FOLLOWS}",
        mention=True,
    ),
    keep(rf"(?:weather|forecast|agenda|calendar|meetings|appointments) for the next {_SPAN}"),
    keep(rf"{PRODUCT}(?:'s)?(?= {_OF_A_PRODUCT})"),
    keep(rf"(?:(?:made|written|generated|created|authored) (?:with|by)|spen[dt](?:ing)? on|about) {PRODUCT}"),
    keep(rf"retry(?: it)? (?:up to )?(?:{NUMBER} times|once|twice)(?= (?:if|on|before) )"),
    keep(r"(?:for )?[45][0-9]{2}s|confirmation (?:dialog|email|page|link|screen|code)s?"),
    keep(r"(?:for|of) the (?:day|week|month)|[0-9]{1,3}-(?:day|hour|minute|week)(?= [a-z]+(?<!intervals))"),
    keep(
        r"(?:the|a|an|my|our)(?: [a-z]+ed)? "
        r"(?:hourly|daily|nightly|weekly|monthly|morning|quarterly|annual)(?= [a-z])",
        habit=True,
    ),
    keep(r"(?:response|build|load|startup|run|wait|lead|cycle|query|boot|render|cpu|test) times?|read-only"),
    keep(
        r"(?:don't|do not|never) (?:[\w#-]+ ){1,5}without "
        r"(?:(?:my |a )?(?:confirmation|approval)|(?:asking|confirming)(?: with)?(?: me)?)"
    ),
)

ENGLISH = Language(
    words=english_time.WORDS,
    phrases=(*_PART_OF_THE_TASK, *english_time.PHRASES, *_ABOUT_THE_LOOP, *_ABOUT_TELLING, *_ABOUT_LASTING),
    mentions=(
        rf"\b(?:ran|runs|starts|is|are|was|were|due|[a-z]{{3,20}}ed) "
        rf"(?:(?:at|by|before) {PLAIN_TIME}|on {WEEKDAY})\b"
        rf"|\b(?:fail|crash|flak|retri|restart)ed (?:more than |at least )?(?:{NUMBER} times|twice)\b"
    ),
    edges=(r"(?<![\w#$])(?<!\w[-/.:'])", r"(?![\w'%]|[-/.:]\w)"),
    stop=_STOP,
    glue=r"[ ,;:.()-]|and|but",
    lead=r"(?:please|and|but|then|just|also|can you|could you|hey|ok|(?:do|run|repeat) (?:it|this|that)) ",
    tail=r"(?: please(?=[.!]?$))?",
    carrier=" please",
    inside=r"(?:that|if|whether|for|and|to|but|with|about|how|what|until) ",
    topic=r"\bplease",
    binds_before=(
        r"\b(?:don't|do not|never|quit)\b"
        r"|\b(?:why|which|who|whose|when|about|schedule|reschedule|move|postpone|delay|limit"
        r"|throttle|book|set|configure|compare|compatible|wrong|cron|crontab|make"
        r"(?! sure)|(?:job|script|workflow|action|task) to)\b"
        r"|(?<!check )(?<!verify )(?<!confirm )(?<!sure )\bthat\b"
        r"|\b(?:runs?|ran|running|fires?|firing|fails|failing|happens"
        r"|happening|crashes|crashing|restarts|starts"
        r"|starting|ends|occurs|expires|works|due|for|from|since|of|to|by"
        r"|before|after|than|in|on|at|the|a|an|not"
        r"|or|around|meeting|call|event|appointment|problems|integration|only|sent|made|done|is|are|was"
        r"|(?!changed|feed|speed|updated)[a-z]+ed) $"
    ),
    binds_after=(
        r"[0-9]|(?:in|on|at|from|during|after|before|or|ish|of|when|while|is|was|are"
        r"|local|my|the|our|it|we|there|i (?:get|see)|past|later"
        r"|for (?:a|now|the rest))\b"
    ),
    embeds=r"\b(?:if|whether|that|how|what|can|works?)\b",
    relative="(?!)",
    described=r"(?<!\band)(?<!\bbut)(?<!\bthen)(?<!\bplease)(?<!\bjust)(?<!\bi)(?<=\w) \0",
    suspect=(
        rf"\b(?:(?!sun|sat){WEEKDAY}s?|saturdays?|sundays?|sat|sun|"
        rf"(?!may){MONTH}|(?:in|of|until|from) may|may [0-9]+"
        r"|(?:sec|second|min|minute|hr|hour|day|night|week|weekday|weekend"
        r"|workday|fortnight|month|quarter|year"
        r"|morning|afternoon|evening|holiday|time|timezone|interval|round)s?"
        r"|(?:bi-?)?(?:hour|dai|night|week|month"
        r"|quarter|year|annual|fortnight|periodical|regular|occasional"
        r"|frequent|continuous|repeated)ly|everyday"
        r"|today|tonight|tomorrow|tmrw|yesterday|noon|midday|midnight"
        r"|(?:at|in|by|after|before|around|over|from|until) (?:lunch|q[1-4])"
        r"|lunchtime|dawn|sunrise|sunset|eod|eow|cob"
        r"|o'?clock|now|later|soon|asap|immediately|once|twice|thrice"
        r"|often|sometimes?|whenever|forever|a while"
        r"|spring|summer|autumn|winter|christmas|easter|(?:at|by|around|until|till) [0-9]+(?![0-9%.])"
        r"|[0-9]+(?:st|nd|rd|th)|every (?:other|few|couple|so|[0-9]+)|"
        r"(?:every|each) (?:run|check)|x[0-9]+|[0-9]+x"
        r"|starting|beginning|ending|(?:stop|end|quit|finish|give up) "
        r"(?:after|when|if|at|on|by|once)|stop|no longer"
        r"|as long as|while|during|except|excluding|skip|skipping|unless|only|always|quiet|silent|silently"
        r"|either way|regardless|even (?:if|when)|repeat|cadence|confirmation"
        r"|confirming|to confirm|asking|n't (?:ask|confirm)"
        rf"|(?:don't|do not|never|no need to) (?:ask|confirm|say|send|report|spam|{TELL})|no "
        rf"(?:notifications?|news|messages?|alerts?)|nothing|otherwise|agent|"
        rf"(?:with|use|using) (?:\w+ ){{0,2}}model"
        rf"|model [\w.-]*[0-9]|{one_of(ENGLISH_PLACES)})\b"
        r"|[,;.] (?:can you |please )?(?:look into (?:it|that|this)|"
        r"(?:(?:find|figure) out )?why|investigate)\W*$"
    ),
    watching=(
        r"\b(?:keep|watch|monitor|check|babysit|follow|poll|retry|re-?run"
        r"|track|wait|shepherd|fix|look|stay on)"
    ),
    filler=(
        r"\b(?:make|it|that|this|instead|change|switch|move|set|run|do|to|the"
        r"|time|schedule|please|actually|no|ok|and"
        r"|but|rather|let's|just|be|should|(?:if|when) "
        r"(?:something|anything|it|there)(?:'s| is| goes| looks)? "
        r"(?:wrong|broken|breaks|fails|changes|a problem|an issue)|"
        r"(?:on|about) (?:problems|failures?|errors|changes))\b"
    ),
    probe=(
        r"\b(?:check|see|verify|confirm|make sure|ensure|watch|monitor|ping"
        r"|poll|please|that|if|whether|when|is|it's|it"
        rf"|has|goes|still|and|but|only|for|the|page|site|website|{AT_ONCE}|at|any|{TELL})\b"
    ),
    down=r"\b(?:up|down|reachable|unreachable|online|offline|alive|responding|responds|downtime)\b",
    changed=r"\b(?:changed|changes)\b",
)
