import re
from pathlib import Path


def test_the_manuals_example_runs(capsys):
    manual = (Path(__file__).parents[3] / "docs" / "importing.md").read_text("utf-8")
    _, example = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)

    exec(example, {})

    assert 1 <= float(capsys.readouterr().out.split()[-1]) <= 5
