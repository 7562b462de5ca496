"""How Chinese says when. Traditional characters have been folded to simplified."""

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
from .han import FULL_DATE, LATIN_ZONE, NUMBER, NUMERAL
from .names import ABBREVIATIONS, CHINESE_PLACES

_UNITS = {
    **dict.fromkeys(("秒", "秒钟"), 1),
    **dict.fromkeys(("分", "分钟"), MINUTE),
    **dict.fromkeys(("刻钟",), 15 * MINUTE),
    **dict.fromkeys(("小时", "钟头"), HOUR),
    **dict.fromkeys(("天", "日"), DAY),
    **dict.fromkeys(("周", "星期", "礼拜"), WEEK),
}
_PARTS = table(
    morning="上午|早上|早晨|清晨|早",
    am="凌晨",
    pm="下午|傍晚",
    noon="中午",
    night="晚上|晚间|夜里|夜间|深夜|半夜|晚",
)

_UNIT = one_of(_UNITS)
LENGTH = rf"(?:(?:{NUMBER}个?半?|半个?){_UNIT}(?:零?{NUMBER}(?:小时|分钟|分|秒)){{0,2}}半?)"
PART = one_of(_PARTS)
# Before a measure word, a number counts things and is no minute: 9点20位用户.
_COUNTED = "[个条次台份项点分天小位家页大张篇只件名款封笔道首种组行本批套类字元块万千百年月周人]"
_CLOCK = (
    rf"(?P<named>正午|中午(?! ?{NUMERAL}))|(?:(?P<part>{PART})的? ?)?"
    rf"(?P<hour>{NUMBER})(?:点钟?|时|:(?=[0-9]{{2}}))"
    rf"(?:(?P<fraction>半(?!个?小时|个月|[天年])|一刻|三刻)|(?P<minute>(?<=:)[0-9]{{2}}|{NUMBER}分(?![钟析类])"
    rf"|(?:[0-9]{{2}}|[二三四五]?十[一二三四五六七八九]?)"
    rf"(?!{NUMERAL}|{_COUNTED})))?(?:整(?![理合体个改顿]))?"
)
TIME = unnamed(_CLOCK)
_WEEK = "(?:周|星期|礼拜)"
_DAY = "[一二三四五六日天](?![次遍回点报])"
WEEKDAY = f"{_WEEK}{_DAY}"
_AND = "(?:和|与|及|跟|,|/)"
_MORE_DAYS = rf"(?:(?:{_AND}|到|至|~|-)?(?:每?{_WEEK}|(?!一[起下并天])){_DAY})"
_MONTHDAY = f"(?:{NUMBER}[号日]|最后一[天日])"

_DATES = (
    FULL_DATE,
    say(rf"(?:(?P<year>20[0-9]{{2}})年)?(?P<month>{NUMBER})月(?P<monthdays>{NUMBER})[号日]"),
    say(f"(?:这个?|本)(?P<weekdays>{WEEKDAY})", week=0),
    say(f"上个?(?P<weekdays>{WEEKDAY})(?={TIME})", week=-1),
    say(f"下个?(?P<weekdays>{WEEKDAY})", week=1),
    say(f"下下个?(?P<weekdays>{WEEKDAY})", week=2),
    say(f"(?P<weekdays>{WEEKDAY})"),
    say("大后天", offset=3),
    say("后天", offset=2),
    say("明天|明日", offset=1),
    say("今天|今日", offset=0),
    say("昨天", offset=-1),
)
_ONE_DAY = unnamed(*(phrase.pattern for phrase in _DATES))

WORDS = Words(
    number=NUMBER,
    numbers={"半": 30, "一刻": 15, "三刻": 45, "最后一": LAST},
    units=_UNITS,
    weekdays=numbered("一 二 三 四 五 六 日|天", 0),
    parts=_PARTS,
    zones=ABBREVIATIONS | CHINESE_PLACES,
    clock=_CLOCK,
    doubtful_hours=range(1, 6),
)
PHRASES = (
    # 每隔一天 is daily to some and every other day to others.
    say(rf"每(?:隔(?![1一]个?(?:天|日|{_WEEK}))|过)?(?P<every>{LENGTH}|个?{_UNIT})(?:一次)?"),
    say(rf"(?:隔{_WEEK}|每?隔[1一]个?{_WEEK}(?=的?{WEEKDAY})|每?双周)", every=2 * WEEK),
    say(rf"(?P<every>{LENGTH})一次"),
    say(rf"隔(?P<weekdays>{WEEKDAY})", every=2 * WEEK),
    say(rf"每个?小时的?第?(?P<past>{NUMBER}分(?:{_AND}第?{NUMBER}分){{0,5}})钟?", every=HOUR),
    say("每个?(?:小时的?)?整点", every=HOUR, past=(0,)),
    say("天天", every=DAY),
    say(rf"[一每]天[两2]次,?(?:分别)?在?(?P<clocks>{TIME}{_AND}{TIME})", every=DAY),
    say("每(?P<part>早|晚)上?", every=DAY),
    say("每个?月", months=1),
    say("每年", months=12),
    say("每个?月的?月?[底末]", months=1, monthdays=(LAST,)),
    say(f"每(?:个|逢)?(?P<weekdays>{WEEKDAY}{_MORE_DAYS}{{0,6}})", repeats=True),
    say("(?:每个?|[只仅]在?)?工作日", weekdays=WORKDAYS, repeats=True),
    say("(?:每个?|每逢)?周末", weekdays=WEEKEND, repeats=True),
    *_DATES,
    say(f"(?P<weekdays>{WEEKDAY}{_MORE_DAYS}{{1,6}})", repeats=True),
    say(rf"(?P<nth>第{NUMBER}(?:个?{_AND}第{NUMBER}){{0,3}}|最后一)个(?P<weekdays>{WEEKDAY})"),
    say(rf"(?P<monthdays>{_MONTHDAY}(?:{_AND}{_MONTHDAY}){{0,5}})"),
    say(f"除了?(?P<excepted>{WEEKDAY}{_MORE_DAYS}{{0,3}})(?:[之以]?外)?"),
    say(f"(?P<excepted>{WEEKDAY}{_MORE_DAYS}{{0,3}})除外"),
    say(f"每?{WEEKDAY}(?:或者?|还是){WEEKDAY}", undecided=True),
    say(rf"(?P<clocks>{TIME}(?:{_AND}{TIME}){{0,7}})(?:左右)?各?"),
    say("今晚|今夜", offset=0, part="night"),
    say("今早", offset=0, part="morning"),
    say("明早", offset=1, part="morning"),
    say("明晚", offset=1, part="night"),
    say(rf"从?(?P<window>{TIME}(?:到|至|~|-){TIME})(?:之间|期间)?"),
    say(rf"过?(?P<delay>{LENGTH})[之以]?后"),
    say(rf"过(?P<delay>{LENGTH})"),
    LATIN_ZONE,
    say(rf"按?(?P<zone>{one_of(CHINESE_PLACES)})时间"),
    say(rf"[从自]?(?P<since>{_ONE_DAY})(?:开始|起(?!草))"),
    say(
        rf"(?:一?直到|持续到|截止到?|截至|(?<![改换调])到)"
        rf"(?P<until>{_ONE_DAY}(?:{TIME})?|{TIME})(?:为止|结束|截止)?"
    ),
    say(rf"(?:持续|连续|为期|接下来的?)(?P<span>{LENGTH})[里内]?"),
    say(
        rf"(?:总共|一共|共|最多|只|重复)只?(?:跑|执行|运行|做|查|检查)?"
        rf"(?P<times>{NUMBER})[次遍](?:就行|就好|即可)?"
    ),
    say(rf"(?:跑|执行|运行)?(?P<times>{NUMBER})[次遍](?:后|就)(?:停止|停|结束)"),
    say(
        "(?:现在|马上|立即|立刻)(?:就|也)?(?:先?(?:跑|执行|运行)一[次遍](?=[,;!]|$)|开始)",
        start_now=True,
    ),
    say("从现在(?:开始|起)"),
)
