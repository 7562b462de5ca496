"""A body that holds one envelope."""

from autoloop_core.decide.envelope import read_events
from autoloop_core.model.event import Event


def test_one_envelope_is_a_batch_of_one():
    assert read_events({"type": "deploy.failed"}) == [Event("deploy.failed")]
