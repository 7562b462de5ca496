"""What `doctor` asks of each chat platform."""

import pytest
import trio

from autoloop_core.api import BadInput
from tests.support.bots import FAKES, Rig
from tests.support.fake_wecom import FakeWeCom


@pytest.mark.parametrize("platform", FAKES)
@pytest.mark.parametrize("robot", [True, False])
def test_a_probe_neither_sends_nor_connects_and_finds_a_wrong_secret(platform, robot):
    with platform() as fake:
        rig = Rig(fake, robot)
        assert trio.run(rig.notifier.probe, rig.context)
        assert not (fake.inboxes or fake.connections)
        if robot or platform is not FakeWeCom:
            rig.context.env = dict.fromkeys(rig.context.env, "wrong")
            with pytest.raises(BadInput, match=r"_secret`|does not hold a URL"):
                trio.run(rig.notifier.probe, rig.context)
