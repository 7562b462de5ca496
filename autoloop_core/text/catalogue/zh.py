"""Simplified Chinese."""

CARDS = {
    "ask": ("{title}", "{summary}\n{text}"),
    "done": ("{about}：已完成", "{summary}{where}"),
    "nothing": ("{about}：没有需要报告的内容", "{summary}"),
    "blocked": ("{about}：受阻", "{summary}\n条件具备后请运行：autoloop retry {run}"),
    "failed": (
        "{about}：失败",
        "{summary}\n请用 `autoloop why {run}` 查看原因，再用 `autoloop retry {run}` 重试。",
    ),
    "unclear": ("{about}：结果不明确", "{summary}\n请用 `autoloop why {run}` 查看。"),
    "blocked_loop": ("{about}：受阻", "{summary}\n选择一个配置方案，可放宽权限并重新运行这一轮。"),
    "alert": ("{about}：{alert}", "{summary}"),
    "recovered": ("{about}：已从 {alert} 恢复", "{summary}"),
    "incomplete": ("{about}：已完成，但有遗留问题", "{summary}{open}"),
    "could_not_check": ("{rule} 无法完成检查", "{error}\n检查成功前不会运行。每到预定时间都会重试。"),
    "not_asked": ("{about}：已归档，留有一个问题", "{summary}\n最后一轮本想询问：{title}"),
    "loop_finished": ("{about}：已结束", "{summary}{open}"),
    "loop_ended": ("{rule} 已到期", "之后不再运行。可用 `autoloop job read {rule}` 查看。"),
    "loop_interrupted": (
        "{rule} 已结束",
        "它被中断时没有安排下一轮。可用 `autoloop job restore {rule}` 重新启动。",
    ),
    "loop_adrift": (
        "{rule} 已停止",
        "上一轮既没有完成任务，也没有安排下一轮。可用 `autoloop job resume {rule}` 重新启动。",
    ),
    "loop_stopped": (
        "{rule} 已停止",
        "上一轮的结果是“{outcome}”，且没有安排下一轮。可用 `autoloop job resume {rule}` 重新启动。",
    ),
    "loop_broken": ("{rule} 已停止", "{error}\n修复后可用 `autoloop job resume {rule}` 重新启动。"),
    "too_deep": (
        "事件链在第 {depth} 层被截断",
        "{run} 发出的 {type} 符合规则 {rule}，但事件链最多 {most} 层。"
        "该事件已记录，没有运行。可用 `autoloop why {run}` 查看。",
    ),
    "interrupted": ("{about}：连续 {count} 次被中断", "每次运行期间守护进程都退出了。要继续吗？"),
    "failing": (
        "{rule} 连续失败 {count} 次，已自动暂停",
        "最近一次错误：{error}\n待办工作已保留。排除原因后请运行 `autoloop resume {rule}`。",
    ),
    "limit": (
        "{whose}已达到 {limit} 上限：{used} / {cap}",
        "工作将暂缓到 {until}，不会丢弃。用量最大的是 {rule}。",
    ),
    "run_limit": (
        "{rule} 的一次运行达到了 {limit} 上限：{used} / {cap}",
        "该规则的工作将暂缓到 {until}，不会丢弃。",
    ),
    "chain_limit": (
        "事件链已达到 {limit} 上限：{used} 次运行",
        "它们都源自同一个事件或回答，下一个是 {rule}。要继续吗？",
    ),
    "agent_usage": (
        "{agent} 已达到用量上限",
        "{error}\n工作已保留，额度重置后会继续。运行 `autoloop resume` 可立即重试。",
    ),
    "agent_network": (
        "{agent} 无法连接其服务",
        "{error}\n请检查网络。工作已保留，会自动重试；运行 `autoloop resume` 可立即重试。",
    ),
    "agent_login": (
        "{agent} 需要登录",
        "{error}\n工作已保留，会自动重试。登录后运行 `autoloop resume` 可立即重试。",
    ),
    "agent_missing": (
        "{agent} 无法启动",
        "{error}\n工作已保留，会自动重试。修复后运行 `autoloop resume` 可立即重试。",
    ),
    "undeliverable": (
        "{about}：回复未能送达",
        "发往 {to} 的 {step} 失败，不再重试：{error}\n可用 `autoloop retry {run}` 重新运行。\n\n{comment}",
    ),
    "config": ("配置文件有误", "{error}\n将继续使用上一份正确的配置。"),
    "plugin": ("{name} 无法正常工作", "{error}\n其余部分照常运行。"),
    "damaged": (
        "有一条存储的记录已损坏",
        "{error}\n其余部分照常运行。请依次运行 `autoloop verify`、`autoloop rebuild` 和 `autoloop resume`。",
    ),
    "storage": (
        "数据库有 {duration}无法写入",
        "{error}\n已确认接收的内容没有丢失。期间已请发送方重试，已结束的运行则等待写入。",
    ),
}

OPTIONS = {
    "raise": "在 {until} 之前追加 {cap}",
    "lift": "让 {rule} 继续",
    "pause": "暂停 {rule}",
    "raise_chain": "再运行 {cap} 次",
    "drop_chain": "结束事件链",
    "take_up": "重试",
    "profile": "使用配置方案 {choice}",
    "give_up": "放弃",
}

HOLDS = {
    "paused": "{target} 已暂停",
    "retry": "{rule} 出错，等待重试：{error}",
    "rule_gone": "有工作在等待 {rule}，但配置中已没有这条规则",
}

NOTES = {
    "clock_forward": "机器休眠过，或时钟向前跳了 {duration}",
    "clock_back": "时钟被回拨了 {duration}",
    "recovered": "守护进程曾意外退出，已接续 {count} 次被中断的运行",
    "restored": "数据库已从备份恢复",
}

PIECES = {
    "everything": "全部工作",
    "open": "以下事项因助手没有带回结果而仍未解决：",
    "where": "工作树位于 {folder}",
    "whose": "{rule} ",
    "estimated": "{amount}（估算）",
    "late": "延迟{duration}",
    "folded": "合并了 {count} 次预定运行",
    "comma": "，",
    "d": "{n}天",
    "h": "{n}小时",
    "m": "{n}分钟",
    "s": "{n}秒",
}

NAMES = {
    "fixed": "定时",
    "once": "单次",
    "paced": "自定节奏",
    "tracker": "跟踪",
    "active": "已启用",
    "paused": "已暂停",
    "held": "暂缓中",
    "sleeping": "休眠中",
    "stopped": "已停止",
    "finished": "已结束",
    "archived": "已归档",
    "damaged": "已损坏",
    "running": "运行中",
    "interrupted": "已中断",
    "done": "已完成",
    "nothing": "无需报告",
    "ask": "有提问",
    "blocked": "受阻",
    "failed": "失败",
    "unclear": "结果不明",
    "lost": "对话丢失",
    "nothing new": "没有变化",
    "something new": "有变化",
    "down": "无法访问",
    "could not check": "检查失败",
    "read": "只读",
    "edit": "可编辑",
    "full": "不受限",
}

LABELS = {
    "mission": "任务",
    "when": "时间",
    "next": "下次运行",
    "runs_per_day": "每天次数",
    "cost": "费用",
    "agent": "智能体",
    "folder": "文件夹",
    "permissions": "权限",
    "check": "检查",
    "results": "结果通知",
    "urgent": "紧急",
    "to_stop": "如何停止",
    "state": "状态",
    "rounds": "已运行轮数",
    "last_check": "上次检查",
    "alert": "告警",
    "last_run": "上次运行",
    "Now": "当前状态",
    "Mission": "任务",
    "Answers": "已有的回答",
    "Last result": "上次结果",
    "Last error": "最近的错误",
    "Notes": "笔记",
}

LOOPS = {
    "plan": "{id} 的计划（{kind}）",
    "loop": "循环 {id}（{kind}）",
    "paced": "由智能体自定节奏，直到完成",
    "tracker": "由智能体自定节奏，并调用助手",
    "at_most_until": "最晚到 {moment}（{zone}）",
    "at_most_rounds": "最多{count}轮",
    "tell_signal": "有情况时通知（监控在出现异常和恢复时通知）",
    "tell_always": "每轮都通知",
    "tell_never": "只通知提问和失败",
    "results": "发到 {where}，{tell}",
    "urgent": "立即通知，免打扰时段也不例外",
    "check_down": "仅当 {what} 无法访问或恢复时才运行智能体",
    "check_changed": "仅当 {what} 有变化时才运行智能体",
    "check_command": "仅当 `{what}` 有输出时才运行智能体",
    "unprovided": "当前配置已无法运行这个循环",
    "no_agent": "尚未选择",
    "model": "模型 {model}",
    "default_model": "默认模型",
    "profile": "配置方案 {profile}",
    "network_on": "可联网",
    "network_off": "不联网",
    "now": "立即",
    "now_then": "立即，之后是 {times}",
    "unbooked": "暂无安排",
    "one_run": "总共一次",
    "own_number": "由智能体决定",
    "no_cost": "还没有运行记录，无法估算",
    "cost": "每次约 {run}（按该智能体最近的运行估算）",
    "daily_cost": "每次约 {run}，每天约 {day}（按该智能体最近的运行估算）",
    "skipped": "{rounds}（另跳过 {skipped} 次）",
    "no_run": "无",
    "over_limit": "所有循环合计可能达到约 {need}，而 {limit} 为 {cap}；超出的工作会被暂缓",
    "file_title": "循环 {id}",
    "file_is_a_view": "本文件由日志生成，修改它不会生效。{change}",
    "change_file": "如需更改，请编辑 config.toml 中的 `[rules.{id}]`。",
    "change_job": "如需更改，请用 `autoloop job edit {id}`；暂停和归档见 `autoloop job --help`。",
}

CONFIRMING = {
    "warning": "警告：{warning}",
    "prompt": "要创建吗？y（是）、n（否）、now（创建并立即运行一次），或说明要改什么：",
    "unchanged": "计划没有改动：{error}",
    "not_made": "没有创建任何循环。",
    "made": "已创建 {id}。",
    "daemon_down": "守护进程没有运行，执行 `autoloop serve` 之后循环才会触发。",
}

CADENCE = {
    "zoned": "{cadence}（{zone}）",
    "until": "到 {moment} 为止",
    "at_most": "最多{times}",
    "once": "{moment} 运行一次",
    "moment": "{date}（{weekday}）{time}",
    "every": "每{length}",
    "between_units": "",
    "list_comma": "、",
    "list_and": "和",
    "rule": "{start} {every} {months} {weeks} {yeardays} {monthdays} {weekdays}{only} {times}",
    "weekdays": "{list}",
    "monthdays": "{list}",
    "yeardays": "全年的{list}日子",
    "weeks": "全年的{list}星期",
    "months": "{list}",
    "only": "（仅其中{list}）",
    "start": "自 {date} 起",
    "at": "{list}",
    "between": "{first} 至 {last}",
    "many_between": "{first} 至 {last} 之间共{count}次",
    "nth": "第{n}个",
    "last": "最后一个",
    "nth_last": "倒数第{n}个",
    "nth_day": "{n}日",
    "last_day": "最后一天",
    "nth_last_day": "倒数第{n}天",
    "nth_weekday": "第{n}个{day}",
    "last_weekday": "最后一个{day}",
    "nth_last_weekday": "倒数第{n}个{day}",
    "cron": "cron 表达式 `{expression}`",
    "workdays": "周一至周五",
    "last_workday": "最后一个工作日",
    "hourly": "每小时的第{minute}分",
    "stepping": "{first} 至 {last}，{every}",
}

COUNTS = {
    "second": ("{n}秒", "{n}秒"),
    "minute": ("{n}分钟", "{n}分钟"),
    "hour": ("{n}小时", "{n}小时"),
    "day": ("{n}天", "{n}天"),
    "week": ("{n}周", "{n}周"),
    "month": ("{n}个月", "{n}个月"),
    "year": ("{n}年", "{n}年"),
    "time": ("{n}次", "{n}次"),
}

EVERY = {
    "second": "每秒",
    "minute": "每分钟",
    "hour": "每小时",
    "day": "每天",
    "week": "每周",
    "month": "每月",
    "year": "每年",
}

SHORT_WEEKDAYS = tuple(f"周{day}" for day in "一二三四五六日")
WEEKDAYS = tuple(f"星期{day}" for day in "一二三四五六日")
MONTHS = tuple(f"{month}月" for month in range(1, 13))
