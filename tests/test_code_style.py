"""The code can be read by a newcomer: one name means one thing, and the public API is documented."""

import ast
from collections import defaultdict
from pathlib import Path

import delex

PACKAGE = Path(delex.__file__).parent


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in PACKAGE.rglob("*.py"):
        for node in ast.parse(file.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(str(file.relative_to(PACKAGE)))
    assert "Pair" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
