"""The wording of cards, holds and notes, by topic."""

CARDS = {
    "ask": ("{title}", "{summary}\n{text}"),
    "done": ("{about}: done", "{summary}"),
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
    "config": ("The configuration is broken", "{error}\nThe last good one stays in force."),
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
    "give_up": "Give up",
}

# Why work waits, where no card says so.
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
