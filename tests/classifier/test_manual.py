import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "classifier.md"


def test_the_manuals_example_holds():
    [example] = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["classifier"].classify("北京").label == "城市"
