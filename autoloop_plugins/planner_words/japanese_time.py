"""How Japanese says when."""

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
from .han import FULL_DATE, LATIN_ZONE, NUMBER
from .names import ABBREVIATIONS, JAPANESE_PLACES

_UNITS = {"秒": 1, "分": MINUTE, "時間": HOUR, "日": DAY, "週間": WEEK, "週": WEEK}
_PARTS = table(morning="午前|朝|早朝|明け方", pm="午後|夕方|夕", noon="昼|お昼", night="夜|晩|深夜|夜中")

LENGTH = rf"(?:(?:{NUMBER}{one_of(_UNITS)}){{1,3}}半?|半日)"
PART = one_of(_PARTS)
_CLOCK = (
    rf"(?P<named>正午)|(?:(?P<part>{PART})の? ?)?(?P<hour>{NUMBER})(?:時(?!間)|:(?=[0-9]{{2}}))"
    rf"(?:(?P<fraction>半)|(?P<minute>(?<=:)[0-9]{{2}}|{NUMBER}分(?!間|ごと|おき|毎)))?"
)
TIME = unnamed(_CLOCK)
_DAY = "[月火水木金土日]"
WEEKDAY = f"{_DAY}曜日?"
_AND = "(?:と|,|・|/|および)"
_EACH = "(?:ごと|毎|間隔|に[1一]回|に[1一]度)"
_SHORT_OF_A_DAY = rf"(?:(?:{NUMBER}(?:時間|分|秒)){{1,3}}半?)"
_DAY_LIST = (
    rf"{_DAY}(?:曜日?)?(?:(?:{_AND}|から|~|-)?{_DAY}(?:曜日?)?){{1,6}}"
    rf"(?:まで)?(?=[のはにもだ, 0-9午朝夕夜昼正深]|$)"
)
_MONTHDAY = rf"(?:{NUMBER}日(?!間)|末日)"

_DATES = (
    FULL_DATE,
    say(
        rf"(?:(?P<year>20[0-9]{{2}})年)?(?P<month>{NUMBER})月"
        rf"(?P<monthdays>{NUMBER})日(?:\((?P<weekdays>{_DAY})\))?"
    ),
    say(r"(?P<month>[0-9]{1,2})/(?P<monthdays>[0-9]{1,2})"),
    say(f"今週の?(?P<weekdays>{WEEKDAY})", week=0),
    say(f"先週の?(?P<weekdays>{WEEKDAY})", week=-1),
    say("来週の?(?P<weekdays>[月火水木金土]曜日?)", week=1),
    say("再来週の?(?P<weekdays>[月火水木金土]曜日?)", week=2),
    say(f"(?:今度の|次の)?(?P<weekdays>{WEEKDAY})"),
    say("明後日|あさって", offset=2),
    say("明日|あした|あす", offset=1),
    say("今日|本日|きょう", offset=0),
    say("昨日|きのう", offset=-1),
)
_ONE_DAY = unnamed(*(phrase.pattern for phrase in _DATES))

WORDS = Words(
    number=NUMBER,
    numbers={"半": 30, "最終": LAST, "最後": LAST, "末": LAST, "最初": 1},
    units=_UNITS,
    weekdays=numbered("月 火 水 木 金 土 日", 0),
    parts=_PARTS,
    zones=ABBREVIATIONS | JAPANESE_PLACES,
    clock=_CLOCK,
    doubtful_hours=range(1, 6),
    last_hour=29,
)
PHRASES = (
    say(rf"(?P<every>{LENGTH}){_EACH}"),
    # 2日おき is every second day to some and every third to others.
    say(rf"(?P<every>{_SHORT_OF_A_DAY})(?:おき|置き)"),
    say("[1一]日(?:おき|置き)|隔日", every=2 * DAY),
    say("毎分", every=MINUTE),
    say("毎時間?", every=HOUR),
    say(rf"毎時(?P<past>{NUMBER}分(?:{_AND}{NUMBER}分){{0,5}})", every=HOUR),
    say("毎正時|毎時ちょうど", every=HOUR, past=(0,)),
    say("毎日(?!曜)|[1一]日[1一]回", every=DAY),
    say(rf"[1一]日に?[2二]回,?(?P<clocks>{TIME}{_AND}{TIME})", every=DAY),
    say(f"毎(?P<part>{PART})", every=DAY),
    say("毎週|週に?[1一][回度]", every=WEEK),
    say("隔週", every=2 * WEEK),
    say("毎月(?!曜)|月に?[1一][回度]", months=1),
    say("毎年", months=12),
    say("毎月末日?", months=1, monthdays=(LAST,)),
    say(f"毎(?P<weekdays>{WEEKDAY})", repeats=True),
    say("(?:毎|各)?平日(?:のみ|だけ)?", weekdays=WORKDAYS, repeats=True),
    say("毎?週末(?:のみ|だけ)?", weekdays=WEEKEND, repeats=True),
    *_DATES,
    say(f"(?P<weekdays>{_DAY_LIST})(?:のみ|だけ)?", repeats=True),
    say(
        rf"(?P<nth>第{NUMBER}(?:{_AND}?第{NUMBER}|・{NUMBER}){{0,3}}|最終"
        rf"|最後|最初)の?(?P<weekdays>{WEEKDAY})"
    ),
    say(rf"(?P<monthdays>{_MONTHDAY}(?:{_AND}{_MONTHDAY}){{0,5}})"),
    say(f"(?P<excepted>{WEEKDAY}(?:{_AND}{WEEKDAY}){{0,3}}|土日)(?:以外|を除く|を除いて)"),
    say("月末|最終日", monthdays=(LAST,)),
    say(f"{WEEKDAY}(?:か|または|もしくは){WEEKDAY}", undecided=True),
    say(rf"(?P<clocks>{TIME}(?:{_AND}{TIME}){{0,7}})(?:ちょうど|ごろ|頃)?"),
    say("今夜|今晩", offset=0, part="night"),
    say("今朝", offset=0, part="morning"),
    say("明朝", offset=1, part="morning"),
    say(rf"(?P<window>{TIME}(?:から|~|-){TIME})(?:まで)?(?:の間)?"),
    say(rf"(?:今から)?(?P<delay>{LENGTH})(?:後|したら|経ったら|たったら)"),
    LATIN_ZONE,
    say(rf"(?P<zone>{one_of(JAPANESE_PLACES)})時間"),
    say(rf"(?P<since>{_ONE_DAY})(?:から|以降)"),
    say(rf"(?P<until>{_ONE_DAY}(?:の?{TIME})?|{TIME})まで(?![にの])"),
    say(rf"(?:今から|これから|今後)(?P<span>{LENGTH})間?(?:だけ)?"),
    say(rf"(?P<span>{NUMBER}(?:日間|週間)|{NUMBER}時間(?=だけ))(?:だけ|限定|(?=[,;毎]|{NUMBER}|$))"),
    say(
        rf"(?:(?:合計|計|全部で|最大)(?={NUMBER}回)|(?={NUMBER}回(?:だけ|のみ|まで|で終|繰り返)))"
        rf"(?P<times>{NUMBER})回(?:だけ|のみ|まで)?(?:で終了|で終わり|繰り返して|実行して(?=;|$))?"
    ),
    say(
        "今すぐ(?:開始して|開始|始めて|から)|(?:まず|初回は|最初は)?今すぐ(?:にも|も)?"
        "(?:[1一][回度])?(?:実行して|実行|やって)(?=[,;]|$)",
        start_now=True,
    ),
    say("今から|これから"),
)
