"""Plans, loops and orders as the chat shows them."""

from collections.abc import Sequence

from ...model.plan import Order
from ..catalogue import wording
from ..loops import Rows, View, loop_rows, loop_sections, loop_title, plan_rows, run_line
from ..terminal import minute, one_line
from ..views import named
from . import line


def _rows(rows: Rows) -> str:
    return "\n".join(f"{label}: {' '.join(text.split())}" for label, text in rows)


def _seen_from(chat: str, view: View, language: str) -> View:
    here = line(language, "this_chat")
    return view | {"notify": [here if place == chat else place for place in view.get("notify", ())]}


def plan(view: View, chat: str, language: str) -> str:
    view = _seen_from(chat, view, language) | {"to_stop": line(language, "to_stop", id=view["id"])}
    warnings = (wording(language).CONFIRMING["warning"].format(warning=one) for one in view["warnings"])
    return "\n".join((_rows(plan_rows(view, language)), *warnings))


def listing(views: Sequence[View], total: int, language: str) -> str:
    lines = [
        line(
            language,
            "listed",
            id=view["id"],
            state=named(view["state"], language),
            mission=one_line(view["mission"] or "", 80),
            cadence=view["cadence"] or "-",
            next=minute(view["next"]) or "-",
            last=run_line(view["last_run"], language),
        )
        for view in views
    ]
    more = [line(language, "more", count=total - len(views))] if total > len(views) else []
    return "\n".join(lines + more) or line(language, "no_loops")


def settings(view: View, chat: str, language: str) -> str:
    rows = loop_sections(view, language)[:1] + loop_rows(_seen_from(chat, view, language), language)
    return f"{loop_title(view, language)}\n{_rows(rows)}"


def reading(view: View, chat: str, language: str) -> str:
    sections = (f"{title}\n{text}" for title, text in loop_sections(view, language)[1:])
    return "\n\n".join((settings(view, chat, language), *sections))


def history(view: View, runs: Sequence[View], language: str) -> str:
    found = "\n\n".join(f"{run_line(run, language)}\n{run['summary']}" for run in runs)
    return f"{_label(view)}\n\n{found}" if runs else line(language, "no_history", id=view["id"])


def state(view: View, language: str) -> str:
    """It names the mission, so that the person sees which loop their words were taken to mean."""
    now = line(language, "state", id=_label(view), state=named(view["state"], language))
    return f"{now} {following(view, language)}".strip()


def following(view: View, language: str) -> str:
    if view["state"] == "archived":
        return line(language, "shelved", id=view["id"])
    return (
        line(language, "next", moment=minute(view["next"]))
        if view["next"] and view["state"] == "active"
        else ""
    )


def intent(order: Order, view: View | None, language: str) -> str:
    what = _label(view) if view else wording(language).PIECES["everything"]
    detail = [f" ({one_line(part, 200)})" for part in (order.when, order.reason) if part]
    return line(language, f"do_{order.verb}", loop=what) + "".join(detail)


def _label(view: View) -> str:
    return f"{view['id']} ({one_line(view['mission'] or '', 40)})"
