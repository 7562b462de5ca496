"""A plan or a loop in words: the rows that a terminal shows, and its Markdown file."""

from typing import Any

from ..model.calendar import local
from ..model.loop import Loop
from .terminal import minute
from .views import dollars

View = dict[str, Any]
_SELF_PACED = {"paced": "at its own pace, until it is done", "tracker": "at its own pace, with helpers"}
_TELLS = {
    "signal": "when there is something to tell; a monitor, when it breaks or recovers",
    "always": "after every round",
    "never": "only questions and failures",
}
_CHECKS = {
    "down": "the agent runs only when {what} goes down or comes back",
    "changed": "the agent runs only when {what} has changed",
    None: "the agent runs only when `{what}` prints something",
}


def cadence(loop: Loop, zone: str) -> str:
    if loop.schedule:
        from .cadence import describe

        return describe(loop.schedule)
    until = f", at most until {local(loop.until, zone):%Y-%m-%d %H:%M} ({zone})" if loop.until else ""
    return _SELF_PACED[loop.kind] + until + (f", at most {loop.times} rounds" if loop.times else "")


def _setting_rows(view: View) -> list[tuple[str, str]]:
    if "folder" not in view:
        return [("agent", "the configuration no longer provides for this loop")]
    model = f"model {view['model']}" if view["model"] else "its default model"
    profile = f", profile {view['profile']}" if view["profile"] else ""
    where = ", ".join(view["notify"]) or "`autoloop cards`"
    return [
        ("agent", f"{view['agent']}, {model}" if view["agent"] else "none is chosen yet"),
        ("folder", view["folder"]),
        ("permissions", f"{view['permissions']}, network {'on' if view['network'] else 'off'}{profile}"),
        *([("check", _CHECKS[view["check"]["when"]].format_map(view["check"]))] if view["check"] else []),
        ("results", f"in {where}: {_TELLS[view['tell']]}"),
    ]


def plan_rows(view: View) -> list[tuple[str, str]]:
    times = ", ".join(map(minute, view["next"]))
    cost = "no earlier run to estimate from"
    if view["usd_per_run"] is not None:
        daily = f", {dollars(view['usd_per_day'])} a day" if view["usd_per_day"] is not None else ""
        cost = f"about {dollars(view['usd_per_run'])} a run{daily}, going by this agent's recent runs"
    per_day = "as many as it chooses" if view["runs_per_day"] is None else f"{view['runs_per_day']:g}"
    return [
        ("mission", view["mission"]),
        ("when", view["cadence"]),
        ("next", f"now, then {times}" if view["start_now"] and times else times or "now"),
        ("runs a day", "one run in all" if view["kind"] == "once" else per_day),
        ("cost", cost),
        *_setting_rows(view),
        ("to stop", f"autoloop job archive {view['id']}"),
    ]


def _run_line(run: View | None) -> str:
    if run is None:
        return "none"
    late = f", {run['late']}" if run["late"] else ""
    return f"{run['id']}, {minute(run['started'])}{late}, {run['outcome'] or run['state']}"


def loop_rows(view: View) -> list[tuple[str, str]]:
    skipped = f", and {view['skipped_slots']} slots skipped" if view["skipped_slots"] else ""
    rows = [
        ("state", view["state"]),
        ("when", view["cadence"]),
        ("next", minute(view["next"]) or "nothing is booked"),
        *_setting_rows(view),
        ("rounds", f"{view['rounds']}{skipped}"),
        ("last check", view["checked"]),
        ("alert", view["alert"]),
        ("last run", _run_line(view["last_run"])),
    ]
    return [(label, text) for label, text in rows if text]


def loop_sections(view: View) -> list[tuple[str, str]]:
    error = view["last_error"]
    sections = [
        ("Mission", view["mission"]),
        ("Answers", "\n".join("{day}: {question} - {answer}".format_map(one) for one in view["answers"])),
        ("Last result", view["last_run"] and view["last_run"]["summary"]),
        ("Last error", error and f"{_run_line(error)}\n{error['summary']}"),
        ("Notes", view["notes"]),
    ]
    return [(title, text) for title, text in sections if text]


def markdown(view: View) -> str:
    """Everything that an agent wrote is indented as code, so it stays text."""
    name = view["id"]
    if view["from_file"]:
        change = f"Edit `[rules.{name}]` in config.toml."
    else:
        change = f"Use `autoloop job edit {name}`, and see `autoloop job --help` for pausing and archiving."
    table = "\n".join(f"{label:<12} {' '.join(text.split())}" for label, text in loop_rows(view))
    parts = [f"# Loop {name}", f"This file is written from the log, so changing it changes nothing. {change}"]
    for title, text in [("Now", table), *loop_sections(view)]:
        parts += [f"## {title}", "\n".join(f"    {line}" for line in text.splitlines())]
    return "\n\n".join(parts) + "\n"
