"""A plan or a loop in words: the rows that a terminal or a chat shows, and its Markdown file."""

from typing import Any

from ..model.calendar import local
from ..model.loop import Loop
from .catalogue import wording
from .terminal import labelled, minute
from .views import dollars, named

View = dict[str, Any]
Rows = list[tuple[str, str]]


def cadence(loop: Loop, zone: str, language: str) -> str:
    if loop.schedule:
        from .cadence import describe

        return describe(loop.schedule, language)
    says = wording(language).LOOPS
    until = f"{local(loop.until, zone):%Y-%m-%d %H:%M}" if loop.until else None
    return _joined(
        language,
        says[loop.kind],
        until and says["at_most_until"].format(moment=until, zone=zone),
        says["at_most_rounds"].format(count=loop.times) if loop.times else None,
    )


def plan_title(view: View, language: str) -> str:
    return wording(language).LOOPS["plan"].format(id=view["id"], kind=named(view["kind"], language))


def loop_title(view: View, language: str) -> str:
    return wording(language).LOOPS["loop"].format(id=view["id"], kind=named(view["kind"], language))


def over_limit(limit: str, need: float, cap: float, language: str) -> str:
    unit = "$" if limit.startswith("usd") else ""
    says = wording(language).LOOPS["over_limit"]
    return says.format(limit=limit, need=f"{unit}{need:.0f}", cap=f"{unit}{cap:g}")


def plan_rows(view: View, language: str) -> Rows:
    says, times = wording(language).LOOPS, _joined(language, *map(minute, view["next"]))
    cost = says["no_cost"]
    if view["usd_per_run"] is not None:
        run, day = dollars(view["usd_per_run"]), view["usd_per_day"]
        cost = says["cost" if day is None else "daily_cost"].format(run=run, day=dollars(day or 0))
    per_day = says["own_number"] if view["runs_per_day"] is None else f"{view['runs_per_day']:g}"
    rows = [
        ("mission", view["mission"]),
        ("when", view["cadence"]),
        (
            "next",
            says["now_then"].format(times=times) if view["start_now"] and times else times or says["now"],
        ),
        ("runs_per_day", says["one_run"] if view["kind"] == "once" else per_day),
        ("cost", cost),
        *_setting_rows(view, language),
        ("to_stop", view.get("to_stop") or f"autoloop job archive {view['id']}"),
    ]
    return _with_labels(rows, language)


def loop_rows(view: View, language: str) -> Rows:
    says, rounds, skipped = wording(language).LOOPS, view["rounds"], view["skipped_slots"]
    rows = [
        ("state", named(view["state"], language)),
        ("when", view["cadence"]),
        ("next", minute(view["next"]) or says["unbooked"]),
        *_setting_rows(view, language),
        ("rounds", says["skipped"].format(rounds=rounds, skipped=skipped) if skipped else str(rounds)),
        ("last_check", view["checked"] and named(view["checked"], language)),
        ("alert", view["alert"]),
        ("last_run", run_line(view["last_run"], language)),
    ]
    return _with_labels(rows, language)


def loop_sections(view: View, language: str) -> Rows:
    error = view["last_error"]
    sections = [
        ("Mission", view["mission"]),
        ("Answers", "\n".join("{day}: {question} - {answer}".format_map(one) for one in view["answers"])),
        ("Last result", view["last_run"] and view["last_run"]["summary"]),
        ("Last error", error and f"{run_line(error, language)}\n{error['summary']}"),
        ("Notes", view["notes"]),
    ]
    return _with_labels(sections, language)


def run_line(run: View | None, language: str) -> str:
    if run is None:
        return wording(language).LOOPS["no_run"]
    ending = named(run["outcome"] or run["state"], language)
    return _joined(language, run["id"], minute(run["started"]), run["late"], ending)


def markdown(view: View, language: str) -> str:
    """Everything that an agent wrote is indented as code, so it stays text."""
    words = wording(language)
    change = words.LOOPS["change_file" if view["from_file"] else "change_job"].format_map(view)
    table = "\n".join(labelled(*row) for row in loop_rows(view, language))
    parts = [
        f"# {words.LOOPS['file_title'].format_map(view)}",
        words.LOOPS["file_is_a_view"].format(change=change),
    ]
    for title, text in [(words.LABELS["Now"], table), *loop_sections(view, language)]:
        parts += [f"## {title}", "\n".join(f"    {line}" for line in text.splitlines())]
    return "\n\n".join(parts) + "\n"


def _setting_rows(view: View, language: str) -> Rows:
    says = wording(language).LOOPS
    if "folder" not in view:
        return [("agent", says["unprovided"])]
    model = says["model" if view["model"] else "default_model"].format_map(view)
    network = says["network_on" if view["network"] else "network_off"]
    profile = view["profile"] and says["profile"].format_map(view)
    where, check = _joined(language, *view["notify"]) or "`autoloop cards`", view["check"]
    return [
        ("agent", _joined(language, view["agent"], model) if view["agent"] else says["no_agent"]),
        ("folder", view["folder"]),
        ("permissions", _joined(language, named(view["permissions"], language), network, profile)),
        ("check", check and says[f"check_{check['when'] or 'command'}"].format_map(check)),
        ("results", says["results"].format(where=where, tell=says[f"tell_{view['tell']}"])),
        ("urgent", says["urgent"] if view.get("urgent") else ""),
    ]


def _with_labels(rows: Rows, language: str) -> Rows:
    """Rows that say nothing are left out."""
    return [(wording(language).LABELS[key], text) for key, text in rows if text]


def _joined(language: str, *parts: str | None) -> str:
    return wording(language).PIECES["comma"].join(filter(None, parts))
