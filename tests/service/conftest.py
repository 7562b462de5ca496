from contextlib import closing

import pytest

from tests.support.machine import Machine


@pytest.fixture
def system():
    return "linux"


@pytest.fixture
def machine(tmp_path, system):
    with closing(Machine(tmp_path, system)) as made:
        yield made
