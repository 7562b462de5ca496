"""Whether an agent can do all that a rule or a loop allows it."""

import shutil
from typing import Any

from ..model.config import Access
from ..model.errors import BadInput
from .plugins import describe


def lacks(agent: Any, access: Access) -> list[str]:
    """What keeps the agent from all that `access` allows. Raises `BadInput` where it could only run wider."""
    try:
        narrower = agent.fit(access)
        missing = agent.program and not shutil.which(agent.program)
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        return [f"the agent's plugin crashed: {describe(error)}"]
    absent = f"`{agent.program}` is not on PATH, so runs wait until it is" if missing else None
    return [str(lack) for lack in (narrower, absent) if lack]
