"""Find the columns that hold the claim, the evidence, the label, the split, the id and the group."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields

from delex.errors import ChoiceError

# In order of preference, as `column_key` spells them.
_USUAL = {
    "claim": "claim hypothesis sentence2 sentenceb headline h claims claimtext statement text2",
    "evidence": "evidence evidencesentence premise sentence1 sentencea articlebody body t "
    "evidences evidencetext bodytext article context passage text1 passages",
    "label": "goldlabel label stance entailmentjudgment entailmentlabel entailment verdict labels gold class "
    "claimlabel",
    "split": "split semevalset partition",
}
# A claim's and its evidence's names that belong together, whatever else the file holds.
_COUPLES = {
    *(("claim", evidence) for evidence in ("evidence", "evidences", "evidencesentence")),
    *(("hypothesis", "premise"), ("sentence2", "sentence1"), ("sentenceb", "sentencea")),
    *(("headline", "articlebody"), ("h", "t"), ("text2", "text1")),
}
_TEXT_FIELDS = {"text", "evidence", "evidencetext", "sentence", "sentences", "passage", "content", "snippet"}
# AVeriTeC's evidence, which is each question with its answers. Only some answers have an explanation.
_QUESTIONS = "questions.question", "questions.answers.answer", "questions.answers.boolean_explanation"
_TEXT_ROLES = ("claim", "evidence")
_LISTED = 20
_PROSE = re.compile(r"\S +\S|\w[.!?]$")  # not an id, a link or a pointer
_STEP = re.compile(r"(?:\[\])*\.|(?:\[\])+$")

AND = " + "  # between the fields of evidence that has several
SENTENCE = 2  # the highest `prose_rank`
ID_KEYS = ("id", "pairid", "uid", "guid", "idx", "index")
CLAIM_KEYS, LABEL_KEYS = (tuple(_USUAL[role].split()) for role in ("claim", "label"))
BODY_ID = "bodyid"  # in FNC-1, a pointer into a second file stands for the evidence


@dataclass(frozen=True)
class Columns:
    """The name or path of the column for each role, such as the claim or the label.

    As a request, None asks for the usual name and "" for none.
    """

    claim: str | None = None
    evidence: str | None = None
    label: str | None = None
    split: str | None = None
    id: str | None = None
    group: str | None = None  # rows with one value here belong together; it has no usual name

    def text_paths(self, names: Container[str]) -> list[str]:
        """The columns or paths of the claim and of the evidence. `names` are the file's own columns."""
        return [*paths_in(self.claim, names), *paths_in(self.evidence, names)]

    def is_header(self, cells: Iterable[str]) -> bool:
        """Whether these cells name a claim and its evidence, or are those of FNC-1's files."""
        keys = set(map(column_key, cells))
        has_claim, has_evidence = (
            not keys.isdisjoint(_wanted(role, self))
            or bool((path := getattr(self, role)) and column_key(steps_of(path.split(AND)[0])[0]) in keys)
            for role in _TEXT_ROLES
        )
        return has_claim + has_evidence + (BODY_ID in keys) >= 2


class ColumnsError(ChoiceError):
    """The error raised when the user has to say which column has a `role`. `names` are all those to choose from."""

    def __init__(self, cause: str, role: str, names: Sequence[str]) -> None:
        super().__init__(cause, f"{role.replace('-', '_')}_column", names)


def column_key(name: str) -> str:
    """A column's name without its letter case, spacing and punctuation, for comparing names."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def steps_of(path: str) -> list[str]:
    """Split a path such as `passages[].text` into its column and its nested fields. The brackets are optional."""
    return [step for step in _STEP.split(path) if step] or [path]


def paths_in(role: str | None, names: Container[str]) -> list[str]:
    """The columns or paths that make up a role. Evidence may have several. `names` are the file's own columns."""
    return [] if not role else [role] if role in names else role.split(AND)


def words_of(name: str) -> list[str]:
    """The lower-case words of a name such as "predictedLabel" or "pair_no"."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def prose_rank(text: str) -> int:
    """How much a text is like prose: 0 for an id or a link, 1 for a few words, and SENTENCE for more."""
    return 0 if not _PROSE.search(text) else SENTENCE if len(text.split(maxsplit=4)) > 3 else 1


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:60] for name in names[:_LISTED]) + ("…" if len(names) > _LISTED else "")


def find_columns(
    names: Sequence[str], asked: Columns, file: str, paths: Mapping[str, str] | None = None
) -> Columns:
    """Decide which column has each role.

    `paths` are the nested fields that hold text, each with the text of it that is most like a sentence.
    """
    chosen: dict[str, str] = {}
    paths = paths or {}
    choices = [*names, *paths]
    # Roles that the user named go first, so that no usual name takes their column.
    for role in sorted((f.name for f in fields(Columns)), key=lambda role: getattr(asked, role) is None):
        wish = getattr(asked, role)
        others = [] if role in ("id", "group") else [chosen[r] for r in chosen if r not in ("id", "group")]
        taken = [path for other in others for path in paths_in(other, names)]
        free = [name for name in (choices if wish else names) if name not in taken]
        matches = ([name for name in free if column_key(name) == key] for key in _wanted(role, asked))
        best = [wish] if wish in free else next(filter(None, matches), [])
        if len(best) > 1:
            raise _ambiguous(file, role, best, choices)
        if role == "evidence" and (several := _several_fields(file, wish, best, free, paths)):
            best = [AND.join(several)]
        if best:
            chosen[role] = best[0]
        elif wish or role in _TEXT_ROLES:
            lack = f"no free column named {wish!r}" if wish else f"no column that looks like the {role}"
            raise ColumnsError(f"{file} has {lack}. Its columns are: {listed(choices)}.", role, choices)
    is_couple = (column_key(chosen["claim"]), column_key(chosen["evidence"])) in _COUPLES
    for role in _TEXT_ROLES:
        if not is_couple and (others := rivals(names, role, asked, Columns(**chosen))):
            raise _ambiguous(file, role, [chosen[role], *others], choices)
    for role in _TEXT_ROLES:
        chosen[role] = _text_field(file, role, chosen[role], paths, choices)
    return Columns(**chosen)


def _several_fields(
    file: str, wish: str | None, best: list[str], free: list[str], paths: Mapping[str, str]
) -> list[str]:
    """The fields of evidence that has several: those that were asked for, or else questions with their answers.

    `best` has the one column that would be the evidence otherwise, if there is one.
    """
    choices = list(dict.fromkeys([*free, *paths]))
    by_key = {column_key(name): name for name in choices} | {name: name for name in choices}
    if wish and not best and "+" in wish:
        asked = [part.strip() for part in wish.split(AND if AND in wish else "+")]
        for part in asked:
            if part not in by_key and column_key(part) not in by_key:
                cause = f"{file} has no free column named {part!r}. Its columns are: {listed(choices)}."
                raise ColumnsError(cause, "evidence", choices)
        named = dict.fromkeys(by_key.get(part) or by_key[column_key(part)] for part in asked)
        return [_text_field(file, "evidence", name, paths, choices) for name in named]
    keys = list(map(column_key, _QUESTIONS))
    if list(map(column_key, best)) == (["questions"] if wish else []) and {*keys[:2]} <= by_key.keys():
        return [by_key[key] for key in keys if key in by_key]
    return []


def rivals(names: Sequence[str], role: str, asked: Columns, chosen: Columns) -> list[str]:
    """The columns that were passed over, though they have a usual name for this role."""
    used = {
        spelling
        for name in vars(chosen).values()
        for path in paths_in(name, names)
        for spelling in (path, steps_of(path)[0])
    }
    usual = _USUAL[role].split() if getattr(asked, role) is None else []
    return [name for name in names if column_key(name) in usual and name not in used]


def _text_field(file: str, role: str, column: str, paths: Mapping[str, str], choices: list[str]) -> str:
    """The column itself, or its nested field that clearly holds its text. Raises if several could."""
    inside = {path: text for path, text in paths.items() if path.startswith((f"{column}.", f"{column}["))}
    if not inside:
        return column
    prose = [path for path, text in inside.items() if prose_rank(text)]
    named = [path for path in prose if column_key(steps_of(path)[-1]) in _TEXT_FIELDS]
    sentences = [path for path in prose if prose_rank(inside[path]) == SENTENCE]
    if len(named) == 1 or (len(prose) == 1 and sentences):
        return (named or prose)[0]
    cause = f"In {file}, {column} holds objects, and the {role} could be any of: {listed(list(inside))}."
    if role == "evidence":
        cause += f" It may be several, as in “{AND.join(list(inside)[:2])}”."
    raise ColumnsError(cause, role, choices)


def _ambiguous(file: str, role: str, best: list[str], choices: list[str]) -> ColumnsError:
    cause = f"{file} is ambiguous: it has {len(best)} columns that could be the {role}: {listed(best)}."
    return ColumnsError(cause, role, choices)


def _wanted(role: str, asked: Columns) -> list[str]:
    wish = getattr(asked, role)
    return _USUAL.get(role, "").split() if wish is None else [column_key(wish)] if wish else []
