"""English."""

CARDS = {
    "ask": ("{title}", "{summary}\n{text}"),
    "done": ("{about}: done", "{summary}{where}"),
    "nothing": ("{about}: nothing to report", "{summary}"),
    "blocked": ("{about}: blocked", "{summary}\nOnce it has what it needs: autoloop retry {run}"),
    "failed": ("{about}: failed", "{summary}\nSee `autoloop why {run}`, then `autoloop retry {run}`."),
    "unclear": ("{about}: the outcome is unclear", "{summary}\nSee `autoloop why {run}`."),
    "blocked_loop": (
        "{about}: blocked",
        "{summary}\nA profile gives the loop more, and runs the round again.",
    ),
    "alert": ("{about}: {alert}", "{summary}"),
    "recovered": ("{about}: recovered from {alert}", "{summary}"),
    "incomplete": ("{about}: done, with open points", "{summary}{open}"),
    "could_not_check": (
        "{rule} could not check",
        "{error}\nNo round runs until it can. It tries at each slot.",
    ),
    "not_asked": ("{about}: archived with a question", "{summary}\nIts last round would have asked: {title}"),
    "loop_finished": ("{about}: finished", "{summary}{open}"),
    "loop_ended": (
        "{rule} has reached its end",
        "It has no more rounds. `autoloop job read {rule}` shows it.",
    ),
    "loop_interrupted": (
        "{rule} has ended",
        "It was interrupted with no wake booked. `autoloop job restore {rule}` starts it again.",
    ),
    "loop_adrift": (
        "{rule} has stopped",
        "Its last round neither finished nor chose when to look again. "
        "`autoloop job resume {rule}` restarts it.",
    ),
    "loop_stopped": (
        "{rule} has stopped",
        "Its last round ended as {outcome}, with no wake booked. `autoloop job resume {rule}` restarts it.",
    ),
    "loop_broken": (
        "{rule} has stopped",
        "{error}\nOnce that is mended, `autoloop job resume {rule}` restarts it.",
    ),
    "too_deep": (
        "A chain of events was cut off at depth {depth}",
        "{run} emitted {type}, which rule {rule} wants, but chains stop past depth {most}. "
        "The event is recorded and was not run. See `autoloop why {run}`.",
    ),
    "interrupted": (
        "{about}: interrupted {count} times in a row",
        "The daemon ended during each try. Go on?",
    ),
    "failing": (
        "{rule} paused itself after {count} failures in a row",
        "The last one: {error}\nIts work is kept. Mend the cause, then run `autoloop resume {rule}`.",
    ),
    "limit": (
        "{limit} is reached{whose}: {used} of {cap}",
        "Work is held until {until}, and none is dropped. The biggest spender is {rule}.",
    ),
    "run_limit": (
        "A run of {rule} reached {limit}: {used} of {cap}",
        "The rule's work is held until {until}, and none is dropped.",
    ),
    "chain_limit": (
        "A chain has reached {limit}: {used} runs",
        "They all descend from one event or answer, and {rule} is next. Go on?",
    ),
    "agent_usage": (
        "{agent} has reached a usage limit",
        "{error}\nIts work is kept and goes on after the reset. `autoloop resume` tries at once.",
    ),
    "agent_network": (
        "{agent} cannot reach its service",
        "{error}\nCheck the network. Its work is kept and is tried again; `autoloop resume` tries at once.",
    ),
    "agent_login": (
        "{agent} needs a login",
        "{error}\nIts work is kept and is tried again. After you log in, `autoloop resume` tries at once.",
    ),
    "agent_missing": (
        "{agent} cannot be started",
        "{error}\nIts work is kept and is tried again. Once that is mended, `autoloop resume` tries at once.",
    ),
    "undeliverable": (
        "{about}: the reply was not delivered",
        "Its {step} for {to} failed, and is not tried again: {error}\n"
        "`autoloop retry {run}` runs it anew.\n\n{comment}",
    ),
    "config": ("The configuration is broken", "{error}\nThe last good one stays in force."),
    "plan": ("{title}", "{text}"),
    "order": ("{title}", "{text}"),
    "test": ("A test card from autoloop", "It has arrived, so real ones will too."),
    "plugin_recovered": ("{name} works again", "Whatever waited for it goes on now."),
    "plugin": ("{name} is not working", "{error}\nEverything else goes on."),
    "damaged": (
        "A stored record is damaged",
        "{error}\nThe rest goes on. Run `autoloop verify`, `autoloop rebuild` and `autoloop resume`.",
    ),
    "storage": (
        "The database could not be written for {duration}",
        "{error}\nNothing acknowledged was lost. Senders were told to try again, and finished runs waited.",
    ),
}

OPTIONS = {
    "raise": "Allow {cap} more until {until}",
    "lift": "Let {rule} go on",
    "pause": "Pause {rule}",
    "raise_chain": "Go on for {cap} more runs",
    "drop_chain": "End the chain",
    "take_up": "Try again",
    "profile": "Use the profile {choice}",
    "yes": "Yes",
    "yes_now": "Yes, and run it now",
    "no": "No",
    "arrived": "I can read it",
    "give_up": "Give up",
}

HOLDS = {
    "paused": "{target} is paused",
    "retry": "{rule} is tried again after an error: {error}",
    "rule_gone": "work waits for {rule}, which is no longer in the configuration",
}

NOTES = {
    "clock_forward": "the machine slept, or its clock jumped forward, by {duration}",
    "clock_back": "the clock was set back by {duration}",
    "recovered": "the daemon had died, and {count} interrupted runs were taken up",
    "restored": "the database was restored from a backup",
}

PIECES = {
    "everything": "everything",
    "open": "Still open, since their helpers brought no result:",
    "where": "Its worktree is {folder}",
    "whose": " for {rule}",
    "estimated": "{amount} (estimated)",
    "late": "{duration} late",
    "folded": "in place of {count} slots",
    "comma": ", ",
    "d": "{n}d",
    "h": "{n}h",
    "m": "{n}m",
    "s": "{n}s",
}

NAMES = {
    name: name
    for names in (
        ("fixed", "once", "paced", "tracker"),
        ("active", "paused", "held", "sleeping", "stopped", "finished", "archived", "damaged"),
        ("running", "interrupted", "done", "nothing", "ask", "blocked", "failed", "unclear", "lost"),
        ("nothing new", "something new", "down", "could not check"),
        ("read", "edit", "full"),
    )
    for name in names
}

LABELS = {
    "mission": "mission",
    "when": "when",
    "next": "next",
    "runs_per_day": "runs a day",
    "cost": "cost",
    "agent": "agent",
    "folder": "folder",
    "permissions": "permissions",
    "check": "check",
    "results": "results",
    "urgent": "urgent",
    "to_stop": "to stop",
    "state": "state",
    "rounds": "rounds",
    "last_check": "last check",
    "alert": "alert",
    "last_run": "last run",
    "Now": "Now",
    "Mission": "Mission",
    "Answers": "Answers",
    "Last result": "Last result",
    "Last error": "Last error",
    "Notes": "Notes",
}

LOOPS = {
    "plan": "Plan for {id} ({kind})",
    "loop": "Loop {id} ({kind})",
    "paced": "at its own pace, until it is done",
    "tracker": "at its own pace, with helpers",
    "at_most_until": "at most until {moment} ({zone})",
    "at_most_rounds": "at most {count} rounds",
    "tell_signal": "when there is something to tell; a monitor, when it breaks or recovers",
    "tell_always": "after every round",
    "tell_never": "only questions and failures",
    "results": "in {where}: {tell}",
    "urgent": "you are told at once, in quiet hours too",
    "check_down": "the agent runs only when {what} goes down or comes back",
    "check_changed": "the agent runs only when {what} has changed",
    "check_command": "the agent runs only when `{what}` prints something",
    "unprovided": "the configuration no longer provides for this loop",
    "no_agent": "none is chosen yet",
    "model": "model {model}",
    "default_model": "its default model",
    "profile": "profile {profile}",
    "network_on": "network on",
    "network_off": "network off",
    "now": "now",
    "now_then": "now, then {times}",
    "unbooked": "nothing is booked",
    "one_run": "one run in all",
    "own_number": "as many as it chooses",
    "no_cost": "no earlier run to estimate from",
    "cost": "about {run} a run, going by this agent's recent runs",
    "daily_cost": "about {run} a run, {day} a day, going by this agent's recent runs",
    "skipped": "{rounds}, and {skipped} slots skipped",
    "no_run": "none",
    "over_limit": "all loops together could come to about {need}, and {limit} is {cap}; work past it is held",
    "file_title": "Loop {id}",
    "file_is_a_view": "This file is written from the log, so changing it changes nothing. {change}",
    "change_file": "Edit `[rules.{id}]` in config.toml.",
    "change_job": "Use `autoloop job edit {id}`, and see `autoloop job --help` for pausing and archiving.",
}

CONFIRMING = {
    "warning": "Warning: {warning}",
    "prompt": "Make it? y, n, now (yes, and run once at once), or say what to change: ",
    "unchanged": "The plan is as it was: {error}",
    "not_made": "Nothing was made.",
    "made": "Made {id}.",
    "daemon_down": "The daemon is not running, so nothing will fire until you run {command}.",
}

CADENCE = {
    "zoned": "{cadence} ({zone})",
    "until": "until {moment}",
    "at_most": "at most {times}",
    "once": "once, on {moment}",
    "moment": "{weekday} {date} at {time}",
    "every": "every {length}",
    "between_units": " ",
    "list_comma": ", ",
    "list_and": " and ",
    "rule": "{every} {weekdays} {monthdays} {yeardays} {weeks} {months} {only} {times} {start}",
    "weekdays": "on {list}",
    "monthdays": "on the {list} day of the month",
    "yeardays": "on the {list} day of the year",
    "weeks": "in the {list} week of the year",
    "months": "in {list}",
    "only": "(only the {list} of them)",
    "start": "from {date}",
    "at": "at {list}",
    "between": "between {first} and {last}",
    "many_between": "at {count} times between {first} and {last}",
    "nth": "{n}",
    "last": "last",
    "nth_last": "{n} last",
    "nth_day": "{n}",
    "last_day": "last",
    "nth_last_day": "{n} last",
    "nth_weekday": "the {n} {day}",
    "last_weekday": "the last {day}",
    "nth_last_weekday": "the {n} last {day}",
    # cronsim explains cron in English, so only the other languages use these.
    "cron": "cron `{expression}`",
    "workdays": "on weekdays",
    "last_workday": "last working",
    "hourly": "at {minute} past every hour",
    "stepping": "{every} between {first} and {last}",
}

COUNTS = {
    "second": ("{n} second", "{n} seconds"),
    "minute": ("{n} minute", "{n} minutes"),
    "hour": ("{n} hour", "{n} hours"),
    "day": ("{n} day", "{n} days"),
    "week": ("{n} week", "{n} weeks"),
    "month": ("{n} month", "{n} months"),
    "year": ("{n} year", "{n} years"),
    "time": ("{n} time", "{n} times"),
}

EVERY = {unit: f"every {unit}" for unit in ("second", "minute", "hour", "day", "week", "month", "year")}

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SHORT_WEEKDAYS = tuple(day[:3] for day in WEEKDAYS)
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
