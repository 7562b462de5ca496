import pytest

from tests.chat.story import LOOPS, tell_the_story
from tests.support.bots import FAKES
from tests.support.routes import Route


class DirectMessages(Route):
    def __init__(self, fake):
        super().__init__()
        self.fake = fake

    def text(self):
        """A message that is updated in place must not move those after it."""
        return "".join(message.text.ljust(5000) for message in self.fake.received("alice"))

    def say(self, words):
        self.fake.say("alice", words)

    def press(self):
        self.fake.press(self.fake.wait("alice", "Keep or drop", buttons=True), 2, "alice")


@pytest.mark.parametrize("platform", FAKES)
def test_the_story(home, platform):
    with platform() as fake:
        table, env = fake.config("phone")
        home.env |= env
        home.configure_stub(tables=table + LOOPS)
        home.start()
        fake.pair(home, "alice")
        route = DirectMessages(fake)
        tell_the_story(home, route, route.press)
