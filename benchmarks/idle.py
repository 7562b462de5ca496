"""What doing nothing costs. All the daemons idle side by side, through the same minute."""

import time
from contextlib import ExitStack, closing

from tests.support.fake_feishu import FakeFeishu
from tests.support.fake_github import FakeGitHub
from tests.support.home import wait_for

from .forges import polling
from .programs import INSTALLED
from .rig import Rig, Row, ask_questions, make_loops, megabytes, ratio_row, scaled
from .yardsticks import BareStack, Hermes

# A minute's use of the processor differs by this much between two daemons that do the same.
NOISE_PERCENT = 0.01


def cpu_seconds(process):
    """By Linux's clock for that process, since psutil counts in ticks of 10 ms."""
    own = time.clock_gettime(~process.pid << 3 | 2)
    return own + sum(process.cpu_times()[2:4]) + sum(map(cpu_seconds, process.children()))


def settle(daemons, seconds):
    """Hermes goes on starting for some seconds after it listens, and autoloop writes new loops' files."""

    def quiet():
        before = sum(map(cpu_seconds, daemons))
        time.sleep(seconds)
        return sum(map(cpu_seconds, daemons)) - before < 0.02 * seconds

    wait_for(quiet, 300)


def watch(programs, window, connected):
    """Each daemon's percent of a core through the window, and its memory at the end."""
    with ExitStack() as stack:
        daemons = {name: stack.enter_context(program.daemon())[0] for name, program in programs.items()}
        wait_for(connected, 120)
        settle(daemons.values(), max(1, window / 10))
        before = {name: cpu_seconds(daemon) for name, daemon in daemons.items()}
        time.sleep(window)
        cpu = {name: 100 * (cpu_seconds(daemon) - before[name]) / window for name, daemon in daemons.items()}
        return cpu, {name: megabytes(daemon) for name, daemon in daemons.items()}


def measure(folder, scale):
    count = scaled(10_000, scale)
    programs = {name: Rig(folder / name) for name in ("listening", "open questions", "sleeping loops")}
    ask_questions(programs["open questions"], count)
    make_loops(programs["sleeping loops"], [f"@every {2 + number % 30}d" for number in range(count)])
    programs |= {"plain": Rig(folder / "plain", listens=False), "bare": BareStack(folder / "bare")}
    programs |= {"hermes": Hermes(folder / "hermes")} if INSTALLED else {}
    with closing(FakeGitHub(folder / "github")) as forge, FakeFeishu() as chat:
        table, secrets = chat.config("phone")
        programs["connected"] = Rig(folder / "connected", polling(forge, 3, "60s") + table, listens=False)
        programs["connected"].env |= secrets
        cpu, memory = watch(programs, scaled(60, scale), lambda: forge.requests and chat.connections)
    for name, what, most in (
        ("plain", "one rule", 0.55),
        ("listening", "with the listener", 0.6),
        ("connected", "polling GitHub and connected to Feishu (fakes)", None),
    ):
        yield ratio_row(f"Idle memory, {what}", memory[name], memory.get("hermes"), "MB", "Hermes", most)
        yield ratio_row(f"Idle CPU, {what}", cpu[name], cpu.get("hermes"), "%", "Hermes", most and 0.25)
    yield ratio_row(
        "Idle memory, with the listener", memory["listening"], memory["bare"], "MB", "bare stack", 1.2
    )
    for name in ("open questions", "sleeping loops"):
        more, beside = memory[name] - memory["listening"], f"{memory['listening']:.1f} MB, none"
        yield Row(f"{count:,} {name}: memory", f"{more:+.1f} MB", beside, "≤ +5 MB", more <= 5)
        flat, beside = cpu[name] <= cpu["listening"] + NOISE_PERCENT, f"{cpu['listening']:.3f}%, none"
        yield Row(f"{count:,} {name}: idle CPU", f"{cpu[name]:.3f}%", beside, "no more", flat)
