"""The code can be read by a newcomer: one name means one thing, and the public API is documented."""

import ast
import inspect
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import delex
from delex.corpora.corpus import Corpus
from delex.display.notebook import Explanation
from delex.masking.masked import MaskedText
from delex.nli.interface import NLIModel, Prediction

PACKAGE = Path(delex.__file__).parent


def type_name(node):
    """The name of the class or the type alias that a statement defines, if it defines one."""
    match node:
        case ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name if name[0].isupper() and not name.isupper() else None
    return None


def test_no_two_classes_or_type_aliases_share_a_name():
    homes = defaultdict(list)
    for file in PACKAGE.rglob("*.py"):
        for node in ast.parse(file.read_text("utf-8")).body:
            if name := type_name(node):
                homes[name].append(str(file.relative_to(PACKAGE)))
    assert {"Pair", "Texts"} <= set(homes)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def members(*classes):
    return {
        f"{each.__name__}.{name}": member
        for each in classes
        for name, member in vars(each).items()
        if not name.startswith("_")
        and (inspect.isfunction(member) or isinstance(member, property | cached_property))
    }


EXPORTS = {name: getattr(delex, name) for name in delex.__all__ if name != "DelexError"}
PUBLIC = EXPORTS | members(Corpus, Explanation, MaskedText, NLIModel, Prediction)


def test_the_public_api_names_every_argument_in_its_docstring():
    faults = [f"{name} has no docstring" for name, member in PUBLIC.items() if not member.__doc__]
    for name, member in PUBLIC.items():
        quoted = re.findall(r"`[^`]+`|^ +\w+:", member.__doc__ or "", re.MULTILINE)
        arguments = set(inspect.signature(member).parameters) if callable(member) else set()
        missing = arguments - {"self", *re.findall(r"\w+", " ".join(quoted))}
        faults += [f"{name} does not give {argument}" for argument in missing]
    assert faults == []


def test_every_exported_function_gives_its_result():
    functions = filter(inspect.isfunction, EXPORTS.values())
    assert [each.__name__ for each in functions if "Returns:" not in each.__doc__] == []
