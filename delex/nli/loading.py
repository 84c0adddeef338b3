"""Load any kind of model by the name that a user gives."""

import runpy
from functools import cache
from pathlib import Path

from delex.errors import DelexError
from delex.nli.folders import load_folder
from delex.nli.huggingface import HuggingFaceClassifier
from delex.nli.judge import Judge


def load_model(name: str | Path) -> Judge:
    """A model by its name or folder, "hf:NAME[@MASKING]" for a Hugging Face classifier, or
    "py:FILE:VARIABLE" for a Classifier that a Python file defines. Only the last runs code."""
    return _foreign(name) if isinstance(name, str) and name.startswith(("hf:", "py:")) else load_folder(name)


@cache
def _foreign(name: str) -> Judge:
    kind, _, rest = name.partition(":")
    if kind == "hf":
        source, masking = rest.rsplit("@", 1) if "@" in rest else (rest, "lex")
        return HuggingFaceClassifier(source, masking)
    file, _, variable = rest.rpartition(":")
    found = runpy.run_path(file).get(variable) if Path(file).is_file() else None
    if not isinstance(found, Judge):
        raise DelexError(
            f"{name} names no delex.Classifier. Give a Python file and a variable in it, as in py:mine.py:model."
        )
    return found
