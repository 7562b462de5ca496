"""A scripted agent that needs no account. It is a real child process, so the whole cycle shows."""

import sys
from pathlib import Path

from autoloop_core.api import Access, Agent, Result, Turn, Usage
from autoloop_core.api.agent_kit import crashed

SCRIPT = Path(__file__).with_name("demo_script.py")


class DemoAgent(Agent):
    def fit(self, access: Access) -> None:
        """It touches only its input, so it holds every level."""

    async def run(self, turn: Turn) -> Result:
        await turn.opened(turn.conversation)
        ended = await turn.execute([sys.executable, "-I", str(SCRIPT)], turn.inherited())
        return Result(ended.stdout, Usage(usd=0.0), crashed("the demo agent", ended) if ended.code else None)
