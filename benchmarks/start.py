"""Commands and the daemon's start, beside Hermes and beside the bare stack."""

from functools import partial

from .programs import INSTALLED
from .rig import Rig, ask_questions, in_turns, make_loops, ratio_row, scaled, start_time
from .yardsticks import BareStack, Hermes

EVERYDAY = ("status", "job list", "cards", "runs", "why", "answer")


def commands(rig, rounds):
    """Each has something to show or do: there are three loops, and a question for each round."""
    questions = ask_questions(rig, rounds)
    make_loops(rig, ["@every 2d", "0 9 1 1 *", "@every 1w"])
    return {name: partial(rig.command, *name.split()) for name in EVERYDAY} | {
        "why": partial(rig.command, "why", "r1"),
        "answer": lambda: rig.command("answer", f"c{next(questions)}", "1"),
        "emit": partial(rig.command, "emit", "other"),
        "loop --dry-run": partial(rig.command, "loop", "every weekday at 9 check staging", "--dry-run"),
        "chat": partial(rig.command, "chat", typed=b"show my loops\n"),
    }


def measure(folder, scale):
    rig, bare, rounds = Rig(folder / "home"), BareStack(folder / "bare"), scaled(15, scale)
    peers = {"hermes": Hermes(folder / "hermes")} if INSTALLED else {}

    servers = {"ours": rig, "bare": bare, **peers}
    times = in_turns(rounds, **{name: partial(start_time, server) for name, server in servers.items()})
    what = "Start to listening"
    yield ratio_row(what, times["ours"], times.get("hermes"), "ms", "Hermes", 0.5)
    yield ratio_row(what, times["ours"], times["bare"], "ms", "bare stack", 1.4)

    jobs = commands(rig, rounds) | {"--help": partial(rig.command, "--help")}
    times = in_turns(
        rounds, bare=bare.imports, **jobs, **{name: peer.cron_list for name, peer in peers.items()}
    )
    for name in jobs:
        most = 0.5 if name in EVERYDAY else None
        yield ratio_row(f"`{name}`", times[name], times.get("hermes"), "ms", "`hermes cron list`", most)
    slowest = max((*EVERYDAY, "emit", "--help"), key=times.get)
    what = f"The slowest of those but `loop` and `chat`: `{slowest}`"
    yield ratio_row(what, times[slowest], times["bare"], "ms", "bare imports", 1.4)
