"""What a visitor is working on: a pair with its corrections, a corpus, models, and what studies keep.

Whatever derives from a thing is dropped with it: corrections with their words, predictions with their corpus.
"""

import re
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from cachetools import FIFOCache

from delex.corpora.examples import EXAMPLES
from delex.corpora.io.sources import Source
from delex.masking.corrections import Correction, after_edit

# A setting's name says what it belongs to. Any other belongs to its page alone.
OF_PAIR = "pair."  # dropped with the pair
OF_CORPUS = "corpus."  # dropped with the corpus
PRIVATE = "private."  # the same on every page, and never in a link

Values = tuple[str, ...]
Query = dict[str, list[str]]  # the parameters of a link
PageSettings = dict[tuple[str, str], Values]  # by page and name

_VIEWS_KEPT = 500  # each step of the history takes one, and so does each link that a page draws
_GROWTH = 10  # how many times its file's size an upload takes, once it is read and annotated
ENTRY_BYTES = 300  # of one term or word in a visitor's list


@dataclass(frozen=True)
class TypedPair:
    """A claim and evidence as they were typed, even if empty or too long, with the corrections made to them."""

    claim: str = EXAMPLES[0].claim
    evidence: str = EXAMPLES[0].evidence
    corrections: tuple[Correction, ...] = ()

    def is_edit_of(self, old: "TypedPair") -> bool:
        """Whether each side shares half of its words with the old one. If not, this is another pair."""
        return _share_half(self.claim, old.claim) and _share_half(self.evidence, old.evidence)

    def is_related_to(self, old: "TypedPair") -> bool:
        """Whether either side shares half of its words with the old one, so that their verdicts can be compared."""
        return any(map(_share_half, self.texts, old.texts))

    @property
    def texts(self) -> tuple[str, str]:
        return self.claim, self.evidence

    @property
    def is_complete(self) -> bool:
        """Whether neither side is empty."""
        return all(text.strip() for text in self.texts)


EXAMPLE_PAIRS = frozenset(TypedPair(each.claim, each.evidence) for each in EXAMPLES)


class HeldCorpus(Protocol):
    @property
    def origin(self) -> str:
        """A name for the file that the corpus came from.

        A split of that file, or the file with its labels mapped, has the same origin.
        """


class UploadedPredictions(NamedTuple):
    """A model's answers for the current corpus, as they were uploaded."""

    source: Source
    # The columns that the visitor chose. None asks for the usual name, and an id of "" for matching by order.
    prediction_column: str | None = None
    id_column: str | None = None


class StudyWork:
    """What one study keeps for a visitor. A study subclasses this, and gets its record from `KeptWork.of`."""

    def contents(self) -> list[str]:
        """A list, in words, of what the visitor would miss."""
        return []

    def size(self) -> int:
        """An estimate of the bytes that it keeps in memory."""
        return 0

    def unsaved(self) -> dict[str, int]:
        """How many things of each kind, such as "pins", have changed since the visitor saved them to a file."""
        return {}


W = TypeVar("W", bound=StudyWork)


@dataclass(eq=False)
class KeptWork:
    """The work that no link can hold. All the tabs of one browser share it, and it outlasts a reload."""

    corpus: HeldCorpus | None = None
    uploads: Sequence[Source] = ()  # the files of the visitor's own corpus
    upload_origin: str = ""  # a random name, which starts the origin of any corpus that is read from them
    readings: dict[str, Any] = field(default_factory=dict)  # what was made of uploaded files
    predictions: dict[str, UploadedPredictions] = field(default_factory=dict)  # for "first" and "second"
    terms: tuple[tuple[str, str], ...] = ()  # to mask, each with its type
    # Any file at all. It stays true when the file is removed, as its text may not be.
    has_uploaded: bool = False
    # The views that a link names, but does not hold.
    views: FIFOCache[str, Query] = field(default_factory=lambda: FIFOCache(_VIEWS_KEPT))
    secret: str = field(default_factory=secrets.token_hex)  # so that nobody can guess a view from its name
    private_settings: dict[str, Values] = field(default_factory=dict)
    last_settings: PageSettings = field(default_factory=dict)  # of every page; a link holds only its own
    _studies: dict[type, StudyWork] = field(default_factory=dict)

    def of(self, kind: type[W]) -> W:
        """One study's record, which starts empty."""
        return cast(W, self._studies.setdefault(kind, kind()))

    @property
    def studies(self) -> list[StudyWork]:
        return list(self._studies.values())

    @property
    def _files(self) -> list[Source]:
        return [*self.uploads, *(upload.source for upload in self.predictions.values())]

    @property
    def contents(self) -> list[str]:
        """A list, in words, of the kept work that the visitor would miss."""
        listed = [file.name for file in self._files]
        listed += (thing for study in self.studies for thing in study.contents())
        if self.terms:
            listed.append(f"{len(self.terms):,} {'terms' if len(self.terms) > 1 else 'term'}")
        return listed or (["any text that came from an earlier upload"] if self.has_uploaded else [])

    @property
    def size(self) -> int:
        """An estimate of the bytes that it keeps in memory."""
        in_files = _GROWTH * sum(len(file.content or b"") for file in self._files)
        in_views = {text for view in list(self.views.values()) for values in view.values() for text in values}
        in_studies = sum(study.size() for study in self.studies)
        return in_files + sum(map(len, in_views)) + ENTRY_BYTES * len(self.terms) + in_studies

    def forget(self) -> None:
        """Drop all the kept work in place, so that every tab of the browser forgets it."""
        vars(self).update(vars(KeptWork()))


class OtherCorpus(NamedTuple):
    """A link's corpus that is not the current one, with the link's settings that need it."""

    origin: str
    settings: PageSettings


class Workspace:
    """The state of one browser tab. A link holds the pair, the models and one page's settings."""

    def __init__(self, kept: KeptWork | None = None) -> None:
        self.kept = kept or KeptWork()
        self._secret = self.kept.secret
        self.pair = TypedPair()
        self.previous: TypedPair | None = None
        self.lapsed: tuple[Correction, ...] = ()  # the corrections whose words the last edit removed
        self._begun: str | None = None  # the side whose edit led from the previous pair to this one
        self.models: tuple[str | None, str | None] = (None, None)  # the first and the second, by name
        self.wanted: OtherCorpus | None = None
        self._settings = dict(self.kept.last_settings)
        self._origin = self.origin  # of the corpus that the settings were made for

    def set_pair(self, pair: TypedPair) -> None:
        if pair == self.pair:
            return
        if not pair.is_edit_of(self.pair):
            self._settings = _without(self._settings, OF_PAIR)
        if self.pair.is_complete:
            self.previous = self.pair
        self.pair, self.lapsed, self._begun = pair, (), None

    def edit(self, at_once: bool = False, **sides: Any) -> None:
        """Retype the `claim` or the `evidence`. A correction lasts while its words do.

        A pair is typed one box at a time, and the half-typed pair must not become the previous one. So an edit
        of one side completes an edit of the other if it replaces its text, if both change an example, or if
        they came `at_once`, with no page drawn between them.
        """
        old, new, previous = self.pair, replace(self.pair, **sides), self.previous
        if new == old:
            return
        is_second_half = self._begun not in (None, *sides) and (
            at_once or not new.is_edit_of(old) or previous in EXAMPLE_PAIRS
        )
        carried = after_edit(old.corrections, old.texts, new.texts)
        lapsed = [was for was, now in zip(old.corrections, carried, strict=True) if not now]
        # A page stops at an empty box, before it reports the corrections that lapsed.
        unreported = self.lapsed if is_second_half or not old.is_complete else ()
        self.set_pair(replace(new, corrections=tuple(filter(None, carried))))
        self.lapsed = (*unreported, *lapsed)
        if is_second_half:
            self.previous = previous
        elif len(sides) == 1:
            (self._begun,) = sides

    def set_corrections(self, corrections: Iterable[Correction]) -> None:
        self.set_pair(replace(self.pair, corrections=tuple(corrections)))

    def go_back(self) -> None:
        """Go back to the previous pair. Going back twice returns to this one."""
        self.set_pair(self.previous or self.pair)

    @property
    def origin(self) -> str | None:
        return self.kept.corpus.origin if self.kept.corpus else None

    def set_corpus(self, corpus: HeldCorpus) -> None:
        if corpus.origin != self.origin:
            self.kept.predictions = {}
            self.kept.last_settings = _without(self.kept.last_settings, OF_CORPUS)
        self.kept.corpus = corpus
        self._follow_corpus()
        if self.wanted and self.wanted.origin == corpus.origin:
            settings, self.wanted = self.wanted.settings, None
            for (page, name), values in settings.items():
                self.set(page, name, values)

    def set_uploads(self, sources: Sequence[Source]) -> None:
        """Replace the files of the visitor's own corpus. A corpus that was read from the old ones is dropped."""
        kept = self.kept
        if kept.uploads and (self.origin or "").startswith(kept.upload_origin):
            kept.corpus, kept.predictions = None, {}
            kept.last_settings = _without(kept.last_settings, OF_CORPUS)
        kept.uploads, kept.readings, kept.upload_origin = sources, {}, f"upload-{secrets.token_hex(4)}"

    def get(self, page: str, name: str) -> Values | None:
        self._follow_corpus()
        if name.startswith(PRIVATE):
            return self.kept.private_settings.get(name)
        return self._settings.get((page, name))

    def set(self, page: str, name: str, values: Values | None) -> None:
        """Change one setting of a page. None restores its default."""
        if self.is_forgotten:  # a tab that has not run since then still offers values from the forgotten work
            return
        self._follow_corpus()
        if name.startswith(PRIVATE):
            _put(self.kept.private_settings, name, values)
            return
        if name.startswith(OF_CORPUS):
            self.wanted = None
        _put(self._settings, (page, name), values)
        if not name.startswith(OF_PAIR):  # another tab has another pair
            _put(self.kept.last_settings, (page, name), values)

    def settings_of(self, page: str) -> dict[str, Values]:
        self._follow_corpus()
        return {name: values for (owner, name), values in self._settings.items() if owner == page}

    def set_settings(self, page: str, settings: Mapping[str, Values]) -> None:
        """Replace all of a page's settings with these."""
        for name in self.settings_of(page):
            self.set(page, name, None)
        for name, values in settings.items():
            self.set(page, name, values)

    @property
    def is_forgotten(self) -> bool:
        """Whether any tab has had the browser's work forgotten since this workspace was made."""
        return self._secret != self.kept.secret

    def _follow_corpus(self) -> None:
        """Drop the settings that belong to the old corpus, if another tab has changed it."""
        if self._origin != self.origin:
            self._settings, self._origin = _without(self._settings, OF_CORPUS), self.origin


def _without(settings: PageSettings, prefix: str) -> PageSettings:
    return {key: values for key, values in settings.items() if not key[1].startswith(prefix)}


def _put(settings: dict[Any, Values], key: object, values: Values | None) -> None:
    if values is None:
        settings.pop(key, None)
    else:
        settings[key] = values


def _share_half(new: str, old: str) -> bool:
    first, second = (Counter(re.findall(r"\w+", text.casefold())) for text in (new, old))
    return 2 * (first & second).total() >= max(first.total(), second.total())
