"""What a visitor is working on: a pair with its corrections, a corpus, models, predictions, pins and codes.

Whatever derives from a thing is dropped with it: corrections with their words, predictions with their corpus.
"""

import re
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from cachetools import FIFOCache

from delex.corpora.examples import EXAMPLES
from delex.corpora.io.sources import Source
from delex.masking.corrections import Correction, after_edit
from delex.studies.errors.codebook import CaseKey, Codebook, CodedCase
from delex.studies.errors.pins import merged
from delex.studies.impact.resources import OwnList

if TYPE_CHECKING:
    from delex.guides.lesson.planting_queue import Run

# A setting's name says what it belongs to. Any other belongs to its page alone.
OF_PAIR = "pair."  # dropped with the pair
OF_CORPUS = "corpus."  # dropped with the corpus
PRIVATE = "private."  # the same on every page, and never in a link

Values = tuple[str, ...]
Query = dict[str, list[str]]  # the parameters of a link
PageSettings = dict[tuple[str, str], Values]  # by page and name

_VIEWS_KEPT = 500  # each step of the history takes one, and so does each link that a page draws
_GROWTH = 10  # how many times its file's size an upload takes, once it is read and annotated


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


@dataclass(eq=False)
class KeptWork:
    """The work that no link can hold. All the tabs of one browser share it, and it outlasts a reload."""

    corpus: HeldCorpus | None = None
    uploads: Sequence[Source] = ()  # the files of the visitor's own corpus
    upload_origin: str = ""  # a random name, which starts the origin of any corpus that is read from them
    readings: dict[str, Any] = field(default_factory=dict)  # what was made of uploaded files
    predictions: dict[str, UploadedPredictions] = field(default_factory=dict)  # for "first" and "second"
    terms: tuple[tuple[str, str], ...] = ()  # to mask, each with its type
    word_list: OwnList | None = None
    pins: dict[CaseKey, CodedCase] = field(default_factory=dict)
    saved_pins: dict[CaseKey, CodedCase] = field(default_factory=dict)  # as a file of the visitor's has them
    drafts: dict[CaseKey, CodedCase] = field(default_factory=dict)  # notes on cases that are not pinned
    codebook: Codebook = field(default_factory=Codebook)
    saved_codebook: Codebook = field(default_factory=Codebook)  # as a file of the visitor's has it
    suggested: set[CaseKey] = field(default_factory=set)  # the cases for which a code has been suggested
    renaming: tuple[Codebook, Codebook] | None = None  # before and after the last one
    second_coder: tuple[str, Codebook] | None = None  # another person's codes, with their file's name
    planted: "Run | None" = None  # the last run of the lesson's experiment
    has_uploaded: bool = (
        False  # any file at all; it stays true when the file is removed, as its text may not be
    )
    views: FIFOCache[str, Query] = field(
        default_factory=lambda: FIFOCache(_VIEWS_KEPT)
    )  # that links only name
    secret: str = field(default_factory=secrets.token_hex)  # so that nobody can guess a view from its name
    private_settings: dict[str, Values] = field(default_factory=dict)
    last_settings: PageSettings = field(
        default_factory=dict
    )  # of every page; a link holds only its own page's

    @property
    def contents(self) -> list[str]:
        """A list, in words, of the kept work that the visitor would miss."""
        files = [*self.uploads, *(each.source for each in self.predictions.values())]
        counted = {
            "pinned case": len(self.pins),
            "coded case": len(self.codebook.cases),
            "term": len(self.terms),
        }
        listed = [
            *(file.name for file in files),
            *(self.second_coder or ())[:1],
            *(f"{count:,} {thing}{'s' * (count > 1)}" for thing, count in counted.items() if count),
            *(["a word list"] if self.word_list else []),
        ]
        return listed or (["any text that came from an earlier upload"] if self.has_uploaded else [])

    @property
    def size(self) -> int:
        """An estimate of the bytes that it keeps in memory."""
        files = [*self.uploads, *(each.source for each in self.predictions.values())]
        texts = [(pin.claim, pin.evidence, pin.note) for pin in (*self.pins.values(), *self.drafts.values())]
        codebooks = [self.codebook, *(self.second_coder or ())[1:]]
        texts += [(case.claim, case.evidence, case.code) for book in codebooks for case in book.cases]
        in_views = {text for view in list(self.views.values()) for values in view.values() for text in values}
        characters = sum(len(text) for each in (*texts, in_views) for text in each)
        entries = len(self.terms) + (len(self.word_list.words) if self.word_list else 0)
        return _GROWTH * sum(len(file.content or b"") for file in files) + characters + 300 * entries

    @property
    def unsaved_pins(self) -> int:
        return sum(self.saved_pins.get(key) != pin for key, pin in self.pins.items())

    @property
    def unsaved_codes(self) -> int:
        """How many cases have been given a code, another code or none since the last file."""
        now, saved = self.codebook.codes, self.saved_codebook.codes
        return sum(now.get(key) != saved.get(key) for key in now | saved)

    def noted(self, case: CodedCase) -> CodedCase:
        """The case with the category and note that the visitor gave it, pinned or not."""
        return self.pins.get(case.key) or self.drafts.get(case.key, case)

    def note(self, case: CodedCase, **texts: Any) -> None:
        """Set a case's `code`, which the page calls its category, or its `note`."""
        (self.pins if case.key in self.pins else self.drafts)[case.key] = replace(self.noted(case), **texts)

    def pin(self, case: CodedCase) -> None:
        self.pins[case.key] = self.noted(case)
        self.drafts.pop(case.key, None)

    def unpin(self, case: CodedCase) -> None:
        self.drafts[case.key] = self.noted(case)
        self.pins.pop(case.key, None)

    def load_pins(self, loaded: Sequence[CodedCase]) -> None:
        self.pins = {pin.key: pin for pin in merged(list(self.pins.values()), loaded)}
        self.saved_pins |= {pin.key: pin for pin in loaded}

    def load_codes(self, loaded: Codebook) -> int:
        """Add a file's codes. Returns how many of its cases already have another code here, which they keep."""
        self.codebook = self.codebook.joined(loaded)
        self.saved_codebook = self.saved_codebook.joined(loaded)
        return sum(
            self.codebook.codes[key].casefold() != code.casefold() for key, code in loaded.codes.items()
        )

    def rename_code(self, old: str, new: str, offered: Sequence[str]) -> None:
        """Rename a code, or merge it with another that has the new name.

        It can be undone until the codes change again.
        """
        self.renaming = self.codebook, self.codebook.with_name(old, new, offered)
        self.codebook = self.renaming[1]

    @property
    def can_undo_renaming(self) -> bool:
        return self.renaming is not None and self.renaming[0] is not self.renaming[1] is self.codebook

    def undo_renaming(self) -> None:
        if self.renaming and self.can_undo_renaming:
            self.codebook = self.renaming[0]

    def mark_pins_saved(self, saved: Iterable[CodedCase], codebook: Codebook | None = None) -> None:
        """Record the pins and codes as the visitor's file has them. One that has changed since is still unsaved."""
        self.saved_pins, self.saved_codebook = {pin.key: pin for pin in saved}, codebook or Codebook()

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
        unreported = (
            self.lapsed if is_second_half or not old.is_complete else ()
        )  # a page stops at an empty box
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
