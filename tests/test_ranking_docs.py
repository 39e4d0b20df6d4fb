"""The examples in the pages on ranking print what those pages say."""

import re

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("page", ["ranking.md", "requests.md"])
def test_each_example_prints_the_output_below_it(page, capsys):
    text = (ROOT / "docs" / page).read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", text, re.S)
    assert examples
    for code, output in examples:
        exec(code, {})
        assert capsys.readouterr().out == output
