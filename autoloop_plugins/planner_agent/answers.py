"""What the agent's answers about a plan and about an order share."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from autoloop_core.api import BadInput


class Answer(BaseModel):
    model_config = ConfigDict(defer_build=True)

    refuse: str | None = None
    mission: str | None = None
    schedule: str | None = None
    zone: str | None = None
    agent: str | None = None
    model: str | None = None
    profile: str | None = None
    tell: Literal["signal", "always", "never"] | None = None
    urgent: bool | None = None


A = TypeVar("A", bound=Answer)


def parsed(kind: type[A], text: str) -> A:
    """Empty if the text holds no such object. A refusal is raised as `BadInput`."""
    try:
        answer = kind.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return kind()
    if answer.refuse:
        raise BadInput(answer.refuse[:500])
    return answer


def values(answer: Answer) -> dict[str, Any]:
    """An empty value says nothing, but for the one that takes urgency back."""
    given = answer.model_dump(exclude={"refuse"}, exclude_none=True)
    return {key: value for key, value in given.items() if value or key == "urgent"}
