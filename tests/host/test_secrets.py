import shlex
import sys

import pytest

from autoloop_core.host.secrets import Secrets
from autoloop_core.model.errors import Unavailable

BACKEND = """
import keyring.backend
class Backend(keyring.backend.KeyringBackend):
    priority = 1
    def get_password(self, service, name):
        return {("autoloop", "alerts"): "from-keyring"}.get((service, name))
    def set_password(self, *_):
        raise NotImplementedError
"""


def command(code):
    return "command:" + shlex.join([sys.executable, "-c", code])


@pytest.fixture
def secrets(tmp_path, monkeypatch):
    (tmp_path / "test_keyring.py").write_text(BACKEND)
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbffrom-file\r\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "test_keyring.Backend")
    monkeypatch.setenv("A_SECRET", "from-env")
    monkeypatch.setenv("EMPTY", "")
    return Secrets(tmp_path)


@pytest.mark.parametrize(
    "reference", ["env:A_SECRET", "file:token", "keyring:alerts", command("print('from-command')")]
)
async def test_each_kind_is_read_and_then_masked(secrets, reference):
    value = await secrets.get(reference)
    assert value == "from-" + reference.partition(":")[0]
    assert secrets.mask(f"a {value} b") == "a [secret] b"


@pytest.mark.parametrize(
    ("reference", "fix"),
    [
        ("env:UNSET", "set UNSET where the daemon starts"),
        ("env:EMPTY", "it is empty"),
        ("file:gone", "No such file"),
        ("keyring:other", "or use env:, file: or command:"),
        (command("print('can' + 'ary'); exit('can' + 'ary')"), "exit code 1"),
    ],
)
async def test_one_that_cannot_be_read_says_why_and_shows_no_output(secrets, reference, fix):
    with pytest.raises(Unavailable, match=fix) as failure:
        await secrets.get(reference)
    assert "canary" not in str(failure.value)


async def test_a_command_is_not_run_for_every_use(secrets, tmp_path):
    reference = command("open('ran', 'a').write('x'); print('value')")
    assert [await secrets.get(reference) for _ in range(3)] == ["value"] * 3
    assert (tmp_path / "ran").read_text() == "x"
