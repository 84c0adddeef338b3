"""Match the rows of a file of predictions to those of a corpus, by id or by order."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from delex.corpora.corpus import Corpus
from delex.corpora.io.columns import ColumnsError
from delex.corpora.io.pair_reader import lined_up
from delex.corpora.io.prediction_reader import AnswerTable, PredictionRow, looks_like_id
from delex.corpora.io.treebank import detokenize
from delex.corpora.labels import agrees, mapped_label, meaning_of, own_label, plain_cell
from delex.corpora.pairs import Pair
from delex.errors import DelexError

_NAMED = 5
_DIGEST = "pair-"
_STEM = 4  # the letters that all forms of a pseudonym begin with


class _Keys(NamedTuple):
    by_id: dict[str, str]  # for each id of the corpus, the id that the predictions know its row by
    how: str
    spare: frozenset[str] = frozenset()  # the predictions' ids for rows that were skipped


def pair_id(pair: Pair) -> str:
    """The id under which an edited pair is written out. It is a digest of the texts, so it fits no other edit."""
    return _DIGEST + hashlib.sha256(f"{pair.claim}\0{pair.evidence}".encode()).hexdigest()[:12]


def matched(
    name: str, table: AnswerTable, whole: Corpus | None, pseudonyms: Collection[str]
) -> tuple[dict[str, PredictionRow], list[str]]:
    """Find the row that each prediction is for.

    Args:
        name: the file's, for messages.
        whole: the corpus that the predictions were made for. None for edited pairs that were written out.
        pseudonyms: the words that masking puts in place of names, which the file's claims may hold.

    Returns:
        The answers by the corpus's ids, or else by `pair_id`, and notes on how they were matched.
        An id whose answers differ has none.
    """
    given = defaultdict(list)
    for id_, answer in table.answers:
        given[id_].append(answer)
    answers = {id_: rows[0] for id_, rows in given.items() if len({row.label for row in rows}) == 1}
    repeated = [id_ for id_, rows in given.items() if len(rows) > 1]
    faults = {"repeated; where their labels differ, the pair is left out": repeated}
    ids = f"ids from {table.id_column}" if table.id_column else "there are no ids"
    notes = [f"{name}: predictions are from {table.prediction_column}, and {ids}."]
    has_digests = all(id_.startswith(_DIGEST) for id_ in given)
    if whole is not None and (not has_digests or whole.ids[0] in given):
        keys = _by_id(name, set(given), whole) if table.id_column else _by_order(name, len(given), whole)
        known = {*keys.by_id.values(), *keys.spare}
        faults["extra, and match no pair"] = [id_ for id_ in given if id_ not in known]
        answers = {id_: answers[key] for id_, key in keys.by_id.items() if key in answers}
        notes = [f"{notes[0]} {keys.how}"]
        if not _claims_confirm(name, answers, whole, pseudonyms):
            _check_order(name, table, whole)
            _check_gold(name, answers, whole)
    notes += [f"{name}: ids that are {fault}: {some_ids(ids)}." for fault, ids in faults.items() if ids]
    return (answers if whole is None else _in_corpus_labels(answers, whole)), notes


def some_ids(ids: Sequence[str]) -> str:
    """Describe some ids for a message: how many there are, and the first few."""
    return f"{len(ids):,} ({', '.join(ids[:_NAMED])}{'…' if len(ids) > _NAMED else ''})"


def _by_id(name: str, given: set[str], whole: Corpus) -> _Keys:
    ids = whole.ids
    counted = [str(number) for number in range(1, len(ids) + 1)]
    if whole.columns.id is None:
        _check_other_ids(name, given, whole)
    # Delex Explorer 0.1 numbered only the rows that it kept, and did so too where an id was repeated.
    own = set(map(plain_cell, whole.column(whole.columns.id))) - {""} if whole.columns.id else None
    is_renumbered = bool(whole.skipped) if own is None else len(own) < len(ids)
    if is_renumbered and given == set(counted) != set(ids):
        how = (
            f"Its ids count the {len(ids):,} rows that were read, as Delex Explorer 0.1 wrote them, "
            "and are matched so."
        )
        return _Keys(dict(zip(ids, counted, strict=True)), how)
    same = dict(zip(ids, ids, strict=True))
    if whole.columns.id:
        return _Keys(same, f"They are matched to the corpus's {whole.columns.id}.")
    if "0" in given:
        raise DelexError(f"{name} has an id 0, and the rows of {whole.name} count from 1. Add 1 to each id.")
    skipped = frozenset(map(str, range(1, len(ids) + len(whole.skipped) + 1))) - set(ids)
    if given & skipped and given <= set(counted):
        raise DelexError(
            f"{name} has an id {min(given & skipped, key=int)}, and that row of {whole.name} was skipped. "
            "Its ids may count only the rows that were read, as Delex Explorer 0.1 did. Predict again, "
            "or number each row by its place in the file."
        )
    return _Keys(same, "They are matched to the corpus's row numbers.", skipped)


def _by_order(name: str, count: int, whole: Corpus) -> _Keys:
    places = list(map(str, range(1, count + 1)))
    if whole.incomplete and count == len(whole) + len(whole.incomplete):
        by_row = {id(row): str(place) for place, row in enumerate(lined_up(whole), 1)}
        keys = {id_: by_row[id(row)] for id_, row in zip(whole.ids, whole.rows, strict=True)}
        return _Keys(keys, "They are matched by order to all the file's rows.", frozenset(places))
    if whole.skipped and count == len(whole) + len(whole.skipped):
        keys = {id_: str(row.number) for id_, row in zip(whole.ids, whole.rows, strict=True)}
        how = "They are matched by order to the file's rows, the skipped ones included."
        return _Keys(keys, how, frozenset(places))
    labelled = [id_ for id_, pair in zip(whole.ids, whole.pairs, strict=True) if pair.label]
    for ids, kind in ((whole.ids, "rows"), (labelled, "labelled rows")):
        if count == len(ids):
            how = f"They are matched by order to the corpus's {count:,} {kind}."
            return _Keys(dict(zip(ids, places, strict=True)), how)
    raise DelexError(
        f"{name} has {count:,} predictions and no ids, and {whole.name} has {len(whole):,} rows. "
        "Give one prediction for each row, in order, or add an id column."
    )


def _check_other_ids(name: str, given: set[str], whole: Corpus) -> None:
    """Raise if the ids could come from one of the corpus's columns, so that they are not taken for row numbers."""
    for column in whole.other_columns:
        values = list(map(plain_cell, whole.column(column)))
        overlap, as_numbers = len(given & set(values)), len(given & set(whole.ids))
        fits = overlap > as_numbers or (overlap == as_numbers > 0 and looks_like_id(column))
        if fits and values != whole.ids and len(set(values)) == len(values):
            raise ColumnsError(
                f"The ids of {name} could be those in the column {column} of {whole.name}, or its row "
                'numbers (no column, "").',
                "id",
                whole.column_names,
            )


def _claims_confirm(
    name: str, answers: Mapping[str, PredictionRow], whole: Corpus, pseudonyms: Collection[str]
) -> bool:
    """Whether the file repeats the claim of every row that it is matched to. Raises if it has another claim."""
    rows = zip(whole.ids, whole.pairs, strict=True)
    given = {
        id_: (answers[id_].claim, pair.claim) for id_, pair in rows if id_ in answers and answers[id_].claim
    }
    stems = "|".join(re.escape(word[:_STEM]) for word in pseudonyms)
    stand_in = re.compile(rf"(?<![\w.])[\w.]+(?:-[a-z]+)*?-[ce]\d*\b|\b(?:{stems})\w*|\b[A-Z](?=\.)")
    claims = {_letters(pair.claim) for pair in whole.pairs} if given else set()

    def differ(theirs: str, ours: str) -> bool:
        if _letters(theirs) in claims:
            return _letters(theirs) != _letters(ours)
        return not (_is_form_of(theirs, ours, stand_in) or _is_form_of(ours, theirs, stand_in))

    if differing := [id_ for id_, both in given.items() if differ(*both)]:
        theirs, ours = (text[:100] for text in given[differing[0]])
        raise DelexError(
            f"{name} would be matched to the wrong rows: its claims differ from those of {whole.name} at these ids: "
            f"{some_ids(differing)}. It has “{theirs}” where the corpus has “{ours}”. Give the corpus that it was made "
            "for, in the same order, or give both an id column. If the claims were only reworded, remove them from it."
        )
    return len(given) == len(answers)


def _is_form_of(changed: str, claim: str, stand_in: re.Pattern[str]) -> bool:
    """Whether a text is this claim with tags or pseudonyms in place of some words, or cut short with an ellipsis."""
    is_cut = changed.endswith(("…", "..."))
    first, *later = [*map(_letters, stand_in.split(changed)), *([""] if is_cut else [])]
    letters, place = _letters(claim), len(first)
    if not later or not letters.startswith(first):
        return False
    for piece in later[:-1]:
        if (place := letters.find(piece, place)) < 0:
            return False
        place += len(piece)
    return letters[place:].endswith(later[-1])


def _letters(text: str) -> str:
    """A text without what tokenizers and spreadsheets change: letter case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", detokenize(text).casefold()))


def _check_order(name: str, table: AnswerTable, whole: Corpus) -> None:
    """Refuse to match by order or by row number if a DataFrame on one side was sorted or shuffled, and not the other."""
    own, theirs = whole.frame_index, table.frame_index
    if (table.id_column and whole.columns.id) or (theirs is not None and theirs.equals(own)):
        return
    are_in_order = all(id_ == str(place) for place, (id_, _) in enumerate(table.answers, 1))
    indexes = (own, theirs) if are_in_order else (own,)
    if any(index is not None and not index.is_monotonic_increasing for index in indexes):
        raise DelexError(
            f"{name} could be matched to the wrong rows. It can be matched only by position, and the index of a "
            "DataFrame shows that its rows may have been sorted or shuffled. If the predictions are in the corpus's "
            "present order, say so with predictions.set_axis(corpus.index). If they are in its original order, pass "
            "corpus.sort_index(). Or give both an id column."
        )


def _check_gold(name: str, answers: Mapping[str, PredictionRow], whole: Corpus) -> None:
    """Refuse predictions that repeat other gold labels than those of the rows that they are matched to."""

    def differs(answer: PredictionRow, pair: Pair) -> bool:
        gold = mapped_label(answer.gold, whole.label_map)
        if not (pair.label and gold and (gold in whole.labels or meaning_of(gold))):
            return False
        return not agrees(gold, pair.label)

    rows = zip(whole.ids, whole.pairs, strict=True)
    if differing := [id_ for id_, pair in rows if id_ in answers and differs(answers[id_], pair)]:
        raise DelexError(
            f"{name} could be matched to the wrong rows: its gold labels differ from those of {whole.name} at these "
            f"ids: {some_ids(differing)}. Give the corpus that it was made for, in the same order, or give both an id "
            "column. If the labels were only corrected since, remove the gold labels from it."
        )


def _in_corpus_labels(answers: dict[str, PredictionRow], whole: Corpus) -> dict[str, PredictionRow]:
    """Apply the corpus's label map to predictions.

    Those in its file's own labels are mapped as its gold labels are. Of others, only unknown labels are mapped.
    """
    are_own = {answer.label for answer in answers.values()} <= {*whole.own_labels, *whole.label_map}
    mapping = {
        old: label
        for old, new in whole.label_map.items()
        if (label := own_label(new)) and (are_own or not (meaning_of(old) or old in whole.labels))
    }
    return {id_: answer.relabelled(mapping) for id_, answer in answers.items()} if mapping else answers
