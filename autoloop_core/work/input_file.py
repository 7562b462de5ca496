"""The file through which outside text reaches an agent, and the only way that it does."""

import json
from typing import Any

import trio

from ..actions import health
from ..host.context import Services
from ..model.errors import Damaged
from ..model.ids import event_id, run_id
from ..model.run import Run
from ..store import events
from ..system.files import remove_tree

_dump = json.JSONEncoder(ensure_ascii=False).encode


async def write_input(services: Services, run: Run, more: dict[str, Any]) -> None:
    """Events go in one at a time and one to a line, so memory does not grow with their number."""
    spec, path = run.spec, services.home.input_file(run.id)
    remove_tree(path.parent, ignore_errors=True)
    path.parent.mkdir(parents=True)
    answer = spec.answer and {
        "title": spec.answer.title,
        "text": spec.answer.text,
        "answer": spec.answer.answer,
    }
    head = {"run": run_id(run.id), "rule": spec.rule.name, "subject": spec.subject, "answer": answer}
    head |= more
    if spec.round:
        memory = spec.round.memory
        head |= {"notes": memory.notes, "alert": memory.alert, "open_question": spec.round.question}
    if spec.rule.kind == "tracker":
        head["findings"] = str(services.home.loops / "findings" / spec.rule.name)
    # A lone surrogate comes out as the JSON escape that it arrived as.
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(_dump(head)[:-1] + ', "events": [')
        for position, number in enumerate(spec.events):
            if position:
                await trio.lowlevel.checkpoint()
            file.write((",\n" if position else "\n") + _dump(await _event(services, number)))
        file.write("\n]}\n")


async def _event(services: Services, number: int) -> dict[str, Any]:
    log = services.writer.log
    found = events.envelope(log, number)
    shown = {
        "id": found.key or event_id(number),
        "source": found.source,
        "type": found.type,
        "subject": found.subject,
    }
    try:
        event = events.whole(log, found)
    except Damaged as error:
        await services.writer.insist(health.tell, "damaged", {"error": str(error)}, f"damaged:e{number}")
        return shown | {"link": None, "data": None, "error": "its stored data is damaged"}
    return shown | {"link": event.link, "data": event.data}
