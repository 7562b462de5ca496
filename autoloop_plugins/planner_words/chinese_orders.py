"""How Chinese gives an order about a loop. Traditional characters have been folded to simplified."""

from dataclasses import replace

from . import chinese_time
from .chinese import AT_ONCE, CHINESE, NOT_URGENT, URGENT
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

_LOOP = "(?:循环任务|定时任务|循环|任务|loop|job)"
_ALL = f"把?(?:全部|所有|全都)的?{_LOOP}?都?"
_SHOW = "(?:查看|看看|看|显示|列出|列|查|读|给我看看?|打开)(?:一?下)?"
_SHELVED = "(?:已经?)?(?:归档|结束|删除)了?的?"
_STOP = "停止|停掉|关掉|关闭|终止|停用|结束"
_PAUSE = "(?:先|暂时)?(?:暂停|挂起)(?:一?下)?|(?:先|暂时)停(?:止|掉|一?下)?|停一下"
_HOLD = "先?(?:暂停|停)"
_RESUME = "恢复(?:运行|执行)?|继续(?:运行|执行|跑)|(?:取消|解除)暂停"
_INTERRUPT = "(?:中断|打断|中止)(?:一?下)?"
_ROUND = "(?:当前|这一?[次轮]|本[次轮])的?(?:运行|执行|这一?轮)|[这本]一?轮"
_RUN = "(?:运行|执行|跑)(?:一[次遍下轮])?"
_NOW = "(?:现在|马上|立即|立刻){1,2}就?"
_ONCE_MORE = f"(?:再|重新){_RUN}|重跑(?:一[次遍下])?"
_ONCE_MORE_THEN = f"{_ONCE_MORE}|再(?:来|查|看|检查)一[次遍]|加跑一次"
_SET = "(?:改|换|调|调整|设置?|修改|切换|挪)[成为到]"
_MISSION = f"(?:任务内容|任务|指令|提示词){_SET}:?"
_PRODUCTS = "报告|[日周月简]报|摘要|汇总|总结"
_NOUNS = f"那个{_LOOP}?|这个{_LOOP}|{_LOOP}|检查|监控|巡检|提醒|跟踪"
_TELL = "(?:通知|告诉|提醒|叫|找)我|[跟和]我说|通知|汇报"
_WRONG = "(?:有|出|出现|发现)了?(?:问题|异常|错误?|事|情况|故障)了?(?:的时候|时|的话)?"
_AGENT = f"{NAMED_AGENT}(?:的{MODEL})?"
_USE = "(?:使用|改用|换用|用)"

_SETTINGS = (
    say(
        f"(?:只有?在?)?{_WRONG},?[才再](?:{_TELL})|[只仅]在{_WRONG}(?:{_TELL})"
        f"|(?:没有?(?:问题|异常|事)|正常)(?:的话|时)?就?(?:不用|不要|别|不必)(?:{_TELL}|打扰我)了?",
        tell="signal",
    ),
    say(f"每[次轮](?:跑完|运行完?|的?结果)?都?要?(?:把结果)?(?:{_TELL})(?:结果)?", tell="always"),
    say(f"{AT_ONCE}通知我|{_WRONG},?就?{AT_ONCE}(?:{_TELL})", urgent=True),
    say(NOT_URGENT, urgent=False),
    say(URGENT, urgent=True, bare=True),
    say(f"{_USE}{_AGENT}(?:来?{_RUN})?"),
    say(f"{_USE}{MODEL}(?:模型)?"),
    say(f"{_USE}{PROFILE} ?(?:profile|配置方案|配置档)"),
    say(_AGENT, bare=True),
    say(MODEL, bare=True),
    say(f"(?P<part>{chinese_time.PART})"),
    say(f"(?P<length>{chinese_time.LENGTH})"),
)


def _either_way(verb: str, words: str, slot: Slot, of_things: bool = False) -> tuple[Form, ...]:
    """The loop may come first. Only with 把 is a closing 了 an order: j1停了 says that it has stopped."""
    return (
        form(verb, words, slot, of_things=of_things),
        form(verb, slot, words, of_things=of_things),
        form(verb, "[把将]", slot, f"给?(?:{words})了", of_things=of_things),
    )


_LOOKING = (
    form("list", f"{_SHOW}(?:我的?)?(?:所有|全部|当前|现有)?的?{_LOOP}(?:列表)?|我的{_LOOP}|{_LOOP}列表"),
    form("list", f"(?:{_SHOW})?我?(?:现在|目前)?都?有(?:哪些|什么|几个){_LOOP}(?:在(?:跑|运行))?"),
    form(
        "list",
        f"{_SHOW}(?:所有)?(?:{_SHELVED}{_LOOP}|已归档的?)|{_SHELVED}{_LOOP}(?:列表|有哪些)",
        archived=True,
    ),
    form(
        "read",
        SAID,
        "(?:现在|最近)?(?:情况|状态|进展|运行得|跑得)?(?:怎么样|怎样|如何|咋样|什么情况)了?",
        chatty=True,
    ),
    form("read", f"(?:{_SHOW})?", SAID, "(?:运行)?(?:状态|情况|进展|详情)", chatty=True),
    form("read", _SHOW, NAMED, of_things=True),
    form("read", SAID, "还在(?:跑|运行)|下一?次(?:什么时候|几点)(?:跑|运行|执行)?", chatty=True),
    form(
        "history",
        f"(?:{_SHOW})?",
        SAID,
        "历史(?:记录|结果)?|(?:运行|归档)记录|存档|(?<=的)(?:归档|结果)",
        chatty=True,
    ),
    form("history", SAID, "(?:都|目前)?(?:(?:发现|找到|查到)了些?(?:什么|啥)|有什么发现)", chatty=True),
)
_STEERING = (
    *_either_way("archive", "停止|停掉", LOOP),
    *_either_way("archive", f"{_STOP}|停|关|取消掉?", SAID),
    *_either_way("archive", "删除|删掉|删|移除|(?<!的)归档", SAID, of_things=True),
    form("archive", NAMED, "(?:不要|不需要|不用再?跑|别再?跑)了", of_things=True),
    *_either_way("pause", _PAUSE, LOOP),
    form("pause", _HOLD, LOOP, ",?直?到", UNTIL),
    form("pause", SAID, f"{_HOLD}到", UNTIL),
    form("pause", _HOLD, LOOP, LENGTH),
    form("pause", SAID, _HOLD, LENGTH),
    form("pause", f"(?=把){_ALL}(?:{_PAUSE})了", loop="*"),
    form("pause", f"{_ALL}(?:{_PAUSE})|(?:{_PAUSE}){_ALL}", loop="*"),
    form("pause", f"{_ALL}{_HOLD}|{_HOLD}{_ALL}", ",?直?到", UNTIL, loop="*"),
    form("pause", f"{_ALL}{_HOLD}|{_HOLD}{_ALL}", LENGTH, loop="*"),
    form("resume", _RESUME, LOOP, of_things=True),
    form("resume", SAID, _RESUME, of_things=True),
    form("resume", "继续", NAMED),
    form("resume", f"{_ALL}(?:{_RESUME}|继续)|(?:{_RESUME}){_ALL}", loop="*"),
    *_either_way("restart", "(?:重启|重新启动|重新开启)(?:一?下)?", LOOP),
    *_either_way("restore", "还原|找回来?|取消归档|从归档[里中]?恢复", SAID, of_things=True),
    *_either_way("interrupt", _INTERRUPT, SAID),
    form("interrupt", "中断", LOOP),
    form("interrupt", f"{_INTERRUPT}|{_STOP}|取消", LOOP, _ROUND),
    form("interrupt", _INTERRUPT, SAID, ",?(?:因为|原因[是:])|:", REASON),
    form("interrupt", "因为", REASON, f",(?:所以|请)?{_INTERRUPT}", SAID),
)
_ONE_MORE_RUN = (
    form("reschedule", LOOP, f"{_NOW}{_RUN}|(?:{_NOW})?(?:{_ONCE_MORE})", when="now"),
    form("reschedule", f"{_NOW}{_RUN}|(?:{_NOW})?(?:{_ONCE_MORE})", SAID, "(?:一[次遍下])?", when="now"),
    form("reschedule", LOOP, AGAIN, _ONCE_MORE_THEN),
    form("reschedule", AGAIN, _ONCE_MORE, SAID),
    form("reschedule", SAID, LATER, _RUN),
)
_EDITING = (
    form("edit", LOOP, f"(?:把?(?:时间|频率|间隔|模型|智能体))?{_SET}", CHANGE, f"(?:{_RUN}|一次)?"),
    form("edit", SAID, CADENCE, _RUN),
    form("edit", LOOP, SETTINGS),
    form("edit", LOOP, f"把?{_MISSION}", MISSION),
)

CHINESE_ORDERS = Phrasebook(
    language=replace(CHINESE, phrases=(*chinese_time.PHRASES, *_SETTINGS), glue="[ ,;的在]|并且?"),
    forms=(*_LOOKING, *_STEERING, *_ONE_MORE_RUN, *_EDITING),
    naming=Naming(
        around="[把将让给]?(?P<core>.+?)的?[,:]? ?",
        it=f"它|这个|[这那该]个?{_LOOP}",
        the_loop="循环",
        number=f"(?:{_LOOP} ?(?:#|j)?|#j?|j)(?P<number>[0-9]{{1,9}})(?:(?:这个)?循环|这个任务)?",
        described=(f"(?:那个|这个|我的)?(?P<words>.+?)的?(?P<noun>{_NOUNS}|{_PRODUCTS})(?:任务|循环)?",),
        jobs="任务|job",
        products=_PRODUCTS,
        vague="刚才|之前|以前|上面|前面|最后|最新|最近|其他|其它|另外|所有|全部|今天|昨天|失败|检查|查看|[第上下前后这那]一个?",
    ),
    opening="(?:请你?|麻烦你?|(?:能不能|能否|可以|能)(?=帮)|帮我|帮忙|好的|那就|谢谢|算了|以后|今后|ok)[,;!]?",
    closing="吧|谢谢|多谢|就行了?|就好了?|好吗|可以吗|[啊呀哦呢吗]",
    request="(?:能不能|能否|可以|能)帮|(?:好|可以)吗",
    task="^(?!原来|之前|以前|更|只|也).*(?:查|看|监控|汇总|总结|整理|提醒|跟踪|盯|统计|列出|生成|分析|备份).{2}",
    further="[;?]|但是?|然后|除非|,(?:并且?|再)?(?:暂停|停止|恢复|重启|改|用)",
    questions=Questions(
        which="你指的是哪个循环？",
        no_such="没有 {id} 这个循环。你指的是哪一个？",
        no_loops="现在还没有循环。你指的是什么？",
        bad_time="这个时间已经过去或不存在。你想定在什么时候？",
    ),
)
