"""This folder's tests once more, in Windows Python. Wine is evidence about Windows, and no proof."""

import re

import pytest

from tests.support.wine import Wine


@pytest.mark.linux
def test_this_folder_passes_under_wine(tmp_path):
    code, output = Wine(tmp_path).pytest("tests/system", "-rA", "--show-capture=no")
    assert code == 0, output
    assert re.search(r"^PASSED .*test_windows\.py", output, re.MULTILINE), output
    assert "SKIPPED" not in output, output
