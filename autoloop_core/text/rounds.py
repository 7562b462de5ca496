"""What a loop's prompt has beyond a rule's."""

from ..model.loop import HELPERS_DONE, MAX_HELPERS, MAX_NOTES, Round
from ..model.run import RunSpec
from .quoting import quoted
from .views import lateness

_NOTES = (
    f'"notes" (up to {MAX_NOTES} characters) replaces what the next round finds under `notes` in its input.'
)
_WAKE = '"wake": "30m" says when to look again; "finished": true says that the goal is reached.'
_KEYS = {
    "fixed": (
        'If you watch for faults, add "alert": a short fixed key for what is wrong (the last one is in your '
        "input), or null with outcome nothing. The person is told when it changes.",
        _NOTES,
    ),
    "once": (),
    "paced": (f"Add one of these: {_WAKE}", _NOTES),
    "tracker": (
        f'Leave heavy reading to "helpers": up to {MAX_HELPERS} short, self-contained tasks. '
        "You are then resumed to judge their results; name what stays open. "
        "Your input's `findings` folder has earlier results: repeat none.",
        _WAKE,
        _NOTES,
    ),
}
_KEYS_AGAIN = {"paced": ' Add "wake" or "finished".', "tracker": ' Add "wake", "helpers" or "finished".'}


def report_keys(spec: RunSpec, has_history: bool) -> str:
    kind = spec.rule.kind
    if kind is None or spec.rule.role == "helper" or spec.is_reply:
        return ""
    paces = not (spec.round and spec.round.scheduled)
    if has_history:
        return _KEYS_AGAIN.get(kind, "") if paces else ""
    return "".join(f"\n{line}" for line in _KEYS[kind] if paces or line != _WAKE)


def situation(spec: RunSpec, round_: Round, now: float) -> str:
    """What is particular to this round."""
    memory = round_.memory
    lines = [
        f"On {one.day} you asked {quoted(one.question)}, and the person answered {quoted(one.answer)}."
        for one in memory.answers
    ]
    if round_.task is not None:
        lines.append("You are a helper. Ask nothing, and put all that you find in the summary.")
        lines.append(f"Do only this: {quoted(round_.task)}")
    elif HELPERS_DONE in spec.types:
        lines.append("Your helpers' results are in the input. Judge them.")
    elif late := lateness(*spec.lateness(now)):
        lines.append(f"This round is {late}.")
    if memory.reason is not None:
        lines.append(f"The person interrupted the last round, saying: {quoted(memory.reason)}")
    if round_.question is not None:
        lines.append(
            f"Your question {quoted(round_.question)} is still open. Go on without it, and ask no other."
        )
    return "\n".join(lines)
