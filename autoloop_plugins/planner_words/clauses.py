"""Whether the phrases found are about the loop or about the task, and what is left as the mission.

"Every hour" schedules "check the queue every hour", but not "find the job that runs every hour".
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from autoloop_core.api import BadInput

from .folding import LITERAL, Folded
from .grammar import DAY, LIMITS, TELLING, TIMING, Declined, Language, Token, keep
from .values import read

_SEPARATORS = " \t\n\u3000,;:.!-–—、。，；：！"
_NEED_SETTING_OFF = {"span", "times", "since", "zone", "confirm"}


class Run(NamedTuple):
    """Phrases that stand together, from `start` to `end` of the folded text."""

    tokens: list[Token]
    start: int
    end: int
    opens: bool
    closes: bool

    @property
    def names(self) -> set[str]:
        return set().union(*(token.names for token in self.tokens))


def with_mentions(text: str, tokens: list[Token], language: Language) -> list[Token]:
    """After a whole schedule, the next clause may name times of its own: "jobs that ran at noon"."""
    start = _end_of_schedule(tokens, language)
    task = re.compile(r"\w").search(text, start) if start else None
    if not task:
        return tokens
    stop = re.compile(language.stop).search(text, task.end())
    for match in re.compile(language.mentions).finditer(text, start, stop.start() if stop else len(text)):
        inside = [token for token in tokens if token.start < match.end() and match.start() < token.end]
        if all(match.start() <= token.start and token.end <= match.end() for token in inside):
            mention = Token(*match.span(), {}, keep(language.mentions, mention=True))
            tokens = sorted([*(t for t in tokens if t not in inside), mention], key=lambda token: token.start)
    return tokens


def _end_of_schedule(tokens: list[Token], language: Language) -> int:
    timing = [token for token in tokens if token.names & TIMING]
    for count, token in enumerate(timing, 1):
        try:
            facts = read(timing[:count], language)
        except (BadInput, Declined):
            continue  # The whole request is judged later.
        if facts.get("every", DAY) < DAY or "delay" in facts or ("clocks" in facts and len(facts) > 1):
            return token.end
    return 0


def find_runs(text: str, tokens: list[Token], language: Language) -> list[Run]:
    groups: list[list[Token]] = []
    for token in (token for token in tokens if not token.phrase.kept):
        if groups and re.fullmatch(f"(?:{language.glue}){{0,6}}", text[groups[-1][-1].end : token.start]):
            groups[-1].append(token)
        else:
            groups.append([token])
    return [_run(text, group, language) for group in groups]


def _run(text: str, tokens: list[Token], language: Language) -> Run:
    start, end = tokens[0].start, tokens[-1].end
    if tail := re.match(language.tail, text[end:]):
        end += tail.end()
    opening = re.search(f"(?:^|{language.stop}) ?((?:{language.lead}){{0,3}})$", text[:start])
    carrier = f"(?:{language.carrier})?" if opening else ""
    closing = re.match(f"{carrier}(?= ?(?:{language.stop}|$))", text[end:])
    if opening and closing:
        start, end = opening.start(1), end + closing.end()
    if text[start - 1 : start] == "(" and text[end : end + 1] == ")":
        start, end = start - 1, end + 1
    elif text.count("(", start, end) > text.count(")", start, end) and text[end : end + 1] == ")":
        end += 1
        end += len(tail[0]) if (tail := re.match(language.tail, text[end:])) else 0
    return Run(tokens, start, end, bool(opening), bool(closing))


def check_places(text: str, tokens: list[Token], runs: list[Run], language: Language) -> None:
    """Declines unless every run is plainly about the loop."""
    for run in runs:
        if not (run.opens and run.closes):
            _check_attached(text, tokens, run, language)
        if "confirm" in run.names and _is_amid_the_task(text, tokens, run):
            raise Declined
        if run.names == {"excepted"}:
            raise Declined  # "Delete the snapshots, except Sunday" may spare a snapshot.
    for token in (token for token in tokens if token.names & TELLING):
        before = re.split(language.stop, _hide(text, runs, ",")[: token.start])[-1]
        after = re.split(language.stop, text[token.end :])[0]
        if re.search(language.described, f"{before}\0{after}"):
            raise Declined
    attached = [run for run in runs if run.names & TIMING and not (run.opens and run.closes)]
    # "Every Monday send the report at 9" is the one way in which the timing may be split.
    if attached[1:] and not (
        attached[0].names & {"every", "repeats", "months"}
        and [(run.names, run.closes) for run in attached[1:]] == [({"clocks"}, True)]
    ):
        raise Declined
    if attached and attached[0].opens and _follows_a_task(text, tokens, attached[0], language):
        raise Declined


def _check_attached(text: str, tokens: list[Token], run: Run, language: Language) -> None:
    clause = re.split(language.stop, text[: run.start])[-1]
    after = len(text) - len(text[run.end :].lstrip())
    if not run.opens and (
        run.tokens[0].names & _NEED_SETTING_OFF or re.search(language.binds_before, clause)
    ):
        raise Declined
    task_follows = any(token.start == after and token.names <= {"mention"} for token in tokens)
    if not (run.closes or task_follows) and re.compile(language.binds_after).match(text, after):
        raise Declined
    if run.tokens[0].names & {"agent", "model"} and not run.opens and re.search(language.embeds, clause):
        raise Declined
    last = run.tokens[-1]
    detachable = not last.names & TIMING or ("clocks" in last.names and "," in text[run.start : run.end])
    if detachable and not run.closes and re.compile(language.relative).match(text, after):
        raise Declined
    if not (run.opens or run.closes or re.match(language.inside, text[after:])):
        raise Declined
    if not run.closes and not run.names & TIMING and run.names & (LIMITS | _NEED_SETTING_OFF):
        raise Declined


def _is_amid_the_task(text: str, tokens: list[Token], run: Run) -> bool:
    """In "check the PRs, no confirmation, just merge them" it is the merge that needs none."""
    task = _hide(text, tokens, " ")
    return all(re.search(r"\w", side) for side in (task[: run.start], task[run.end :]))


def _follows_a_task(text: str, tokens: list[Token], run: Run, language: Language) -> bool:
    """In "fix it, and tomorrow at 9 deploy" the time governs only the second half."""
    marked = _hide(text, [token for token in tokens if not token.phrase.kept], " ")
    marked = _hide(marked, [token for token in tokens if token.names & TELLING], "\0")
    clauses = re.split(language.stop, marked[: run.start])[:-1]
    idle = f"(?:{language.lead}|{language.glue}){{0,6}}|.*\0.*|.*(?:{language.topic}) "
    return not all(re.fullmatch(idle, f"{clause.strip()} ") for clause in clauses)


def _hide(text: str, spans: Iterable[Token | Run], mark: str) -> str:
    for span in spans:
        text = text[: span.start] + mark * (span.end - span.start) + text[span.end :]
    return text


def unread(text: str, tokens: list[Token]) -> str:
    """The text with a placeholder for each phrase that was found."""
    return re.sub(f"{LITERAL}+", LITERAL, _hide(text, tokens, LITERAL))


def mission(folded: Folded, runs: list[Run]) -> str:
    """The person's own words without the runs, and without the punctuation that set those off."""
    ends = [run.start for run in runs] + [len(folded.text)]
    words = folded.source(0, ends[0])
    for run, end in zip(runs, ends[1:], strict=True):
        rest = folded.source(run.end, end)
        if run.opens:
            words += re.sub(rf"^(?:[{re.escape(_SEPARATORS)}](?![\w/])|[\s,、。，；：！]|[;:]\b)+", "", rest)
        elif run.closes:
            words = re.sub(r"(?i),? (?:and|but)$", "", words.rstrip()) + rest
        else:
            words += rest.lstrip()
    return words.rstrip(_SEPARATORS).strip()
