"""A workspace as the query of a URL, and back. A link holds the pair, the models and one page's settings.

An address ends up in the browser's history and in logs. A row or a name from an upload can be carried into any box
of any page, so once a browser has uploaded a file, its links name its pair and settings without holding them.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from typing import Any
from urllib.parse import quote

from delex.corpora.catalogue import TEACHING
from delex.errors import DelexError
from delex.masking.corrections import Correction, Place
from delex.workspace import OF_CORPUS, PRIVATE, KeptWork, OtherCorpus, Query, TypedPair, Workspace

SIDES = ("claim", "evidence")
PLACES = ("first", "second")

_KEPT = "pair"  # the name under which the server keeps the rest of a link
_PAIR = (*SIDES, "fix")
_PUBLIC = (*PLACES, "corpus")  # names that the app gave
_SHARED = (*_PAIR, *_PUBLIC, _KEPT)
_WITHOUT_CORPUS = ("compare", "lesson", "data")
_LONGEST = 30_000  # bytes for both sides; the server refuses a request past 64 KB


def query_of(workspace: Workspace, page: str) -> Query:
    """The query that shows this page as the workspace has it, fit for the address bar."""
    return withheld(workspace.kept, view_of(workspace, page))


def view_of(workspace: Workspace, page: str) -> Query:
    """This page as the workspace has it, with all its text. It must pass through `withheld` to become a link."""
    settings = workspace.settings_of(page)
    origin = workspace.origin
    if wanted := workspace.wanted:
        origin = wanted.origin
        settings |= {name: values for (owner, name), values in wanted.settings.items() if owner == page}
    query = {name: list(values) for name, values in sorted(settings.items())}
    is_needed = origin != TEACHING or wanted or any(name.startswith(OF_CORPUS) for name in query)
    if origin and is_needed and page not in _WITHOUT_CORPUS:
        query["corpus"] = [origin]
    models = {place: [name] for place, name in zip(PLACES, workspace.models, strict=True) if name}
    return with_pair(query | models, workspace.pair)


def withheld(kept: KeptWork, view: Query) -> Query:
    """A view as a link. What is private or too long is kept for the browser, and the link only names it."""
    if kept.has_uploaded:
        left_out = {name: values for name, values in view.items() if name not in _PUBLIC}
    elif not fits(text for side in SIDES for text in view.get(side, ())):
        left_out = {name: values for name, values in view.items() if name in _PAIR}
    else:
        left_out = {}
    if not left_out:
        return view
    kept.views[key := digest((kept.secret, left_out))] = left_out
    return {name: values for name, values in view.items() if name not in left_out} | {_KEPT: [key]}


def with_pair(view: Query, pair: TypedPair) -> Query:
    """The view with this pair in it."""
    view = {name: values for name, values in view.items() if name not in _PAIR}
    if pair.texts != TypedPair().texts:
        view |= {side: [text] for side, text in zip(SIDES, pair.texts, strict=True)}
    if pair.corrections:
        view["fix"] = [json.dumps(astuple(each), ensure_ascii=False) for each in pair.corrections]
    return view


def without_settings(query: Query) -> Query:
    """The query with only what all pages share: the pair, the models and the corpus."""
    return {name: values for name, values in query.items() if name in _SHARED}


def open_query(workspace: Workspace, page: str, query: Mapping[str, Sequence[str]]) -> bool:
    """Load a link's query into the workspace. Returns False if it names text that this browser does not have."""
    rest = workspace.kept.views.get(query[_KEPT][-1]) if query.get(_KEPT) else {}
    is_whole, query = rest is not None, {**query, **(rest or {})}
    last = {name: values[-1] for name, values in query.items() if values}
    claim, evidence = (last.get(side, getattr(TypedPair(), side)) for side in SIDES)
    corrections = _corrections(query.get("fix", ()) if is_whole else ())
    workspace.set_pair(TypedPair(claim, evidence, corrections))
    workspace.models = last.get("first") or None, last.get("second") or None

    settings = {
        name: tuple(query[name]) for name in last if name not in _SHARED and not name.startswith(PRIVATE)
    }
    of_corpus = {(page, name): values for name, values in settings.items() if name.startswith(OF_CORPUS)}
    origin = last.get("corpus") or workspace.origin or (TEACHING if of_corpus else None)
    is_elsewhere = origin != workspace.origin
    workspace.set_settings(
        page, {name: v for name, v in settings.items() if not (is_elsewhere and (page, name) in of_corpus)}
    )
    workspace.wanted = OtherCorpus(origin, of_corpus) if origin and is_elsewhere else None
    return is_whole


def fits(texts: Iterable[str]) -> bool:
    """Whether a pair's texts are short enough to go in a link."""
    return len(quote("".join(texts), errors="replace")) <= _LONGEST


def digest(value: object) -> str:
    """A short name for a value, which is the same in every process."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:10]


def correction_from(fields: Sequence[Any]) -> Correction:
    """The correction that has these fields, as JSON gives them, in the order of its attributes."""
    action, words, target, scope, *given = fields
    places = (None if each is None else Place(*map(int, each)) for each in given)
    return Correction(*map(str, (action, words, target, scope)), *places)  # type: ignore[arg-type]


def _corrections(values: Sequence[str]) -> tuple[Correction, ...]:
    corrections = []
    for value in values:
        # The link may have been cut or edited.
        with suppress(ValueError, TypeError, OverflowError, RecursionError, DelexError):
            corrections.append(correction_from(list(json.loads(value))))
    return tuple(corrections)
