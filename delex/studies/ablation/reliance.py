"""Evidence ablation: test whether a model still tells true claims from false ones without their evidence.

What it can tell under pseudonyms, it takes from the claim's wording. What real names add, it remembers of them.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.corpora.draws import random_order
from delex.corpora.labels import NO_LABEL, Meaning, meaning_of
from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of
from delex.edits.runner import EditedPairs, EditOutcomes
from delex.edits.unrelated_evidence import UnrelatedEvidence
from delex.errors import NothingToTestError, setting
from delex.language.bulk import Work
from delex.nli.interface import NLIModel, Prediction, Probabilities
from delex.scoring.conditions import Conditions, ModelRun, RowsUsed
from delex.statistics import Estimate, area_above_chance, area_difference, share

_DECIDING = (Meaning.SUPPORTS, Meaning.REFUTES)


class RecalledClaim(NamedTuple):
    """A claim that a model got right without its evidence, but only while it had the real names."""

    id: str
    is_true: bool
    real: Pair  # with the unrelated evidence
    hidden: Pair  # and with pseudonyms
    verdicts: tuple[Prediction, Prediction]  # on those two


@dataclass(frozen=True)
class Reliance:
    """How well one model tells true claims from false ones without their evidence.

    Each area under the ROC curve is given less 0.5.
    """

    model: str
    claims: int  # that it gave a label for all three times
    own: Estimate  # the area with each claim's own evidence
    real: Estimate  # with unrelated evidence
    wording: Estimate  # with unrelated evidence and pseudonyms
    names: Estimate  # `real` minus `wording`
    decided: Estimate  # the share of claims on which it says supports or refutes, given unrelated evidence
    recalled: Sequence[RecalledClaim]  # the surest first
    spoilt: int  # claims that it got right only with pseudonyms. By chance, these are as many as `recalled`.


@dataclass(frozen=True, eq=False)
class AblatedCorpus:
    """A corpus's true and false claims, each with unrelated evidence."""

    corpus: Corpus
    edited: EditedPairs  # two edits for each claim: with real names, and with pseudonyms
    disputed: int  # claims left out, since one pair supports them and another refutes them
    unmatched: int  # and since no evidence is unrelated to them

    @property
    def places(self) -> list[int]:
        """The row of each claim."""
        return [edit.source for edit in self.edited.edits[::2]]

    @property
    def is_true(self) -> NDArray[np.bool_]:
        labels = (str(self.corpus.pairs[place].label) for place in self.places)
        return np.array([meaning_of(label) is Meaning.SUPPORTS for label in labels], bool)

    def run(self, models: Sequence[NLIModel], work: Work) -> "Ablation":
        """Ask the models about each claim with its own evidence, with unrelated evidence, and then with pseudonyms too.

        Raises:
            NothingToTestError: for a model that has no label for support.
        """
        for model in models:
            if not can_support(model):
                raise NothingToTestError(
                    f"{model.name} has no label that means supports, so it cannot call a claim true. Its labels "
                    f"are: {', '.join(model.labels)}."
                )
        outcomes, asked = self.edited.run(models, work), len(self.edited.pairs)
        runs = [ModelRun.of(each.model, asked, each.is_cut, each.no_label) for each in outcomes]
        runs = [
            replace(run, notes=(*run.notes, *_limits(model))) for run, model in zip(runs, models, strict=True)
        ]
        return Ablation(self, list(map(self._reliance, outcomes)), Conditions(RowsUsed.of(self.corpus), runs))

    def _reliance(self, outcomes: EditOutcomes) -> Reliance:
        model, kept = outcomes.model, np.flatnonzero(outcomes.is_judged[::2] & outcomes.is_judged[1::2])
        is_true, groups = self.is_true[kept], groups_of(self.corpus.pairs)[self.places][kept]
        if is_true.all() or not is_true.any():
            raise NothingToTestError(f"Too many replies of {model.name} name no label. Try another prompt.")
        answers = outcomes.before[::2][kept], outcomes.after[::2][kept], outcomes.after[1::2][kept]
        own, real, hidden = (_belief(model, each) for each in answers)
        said_real, said_hidden = (_verdicts(model, each) for each in answers[1:])
        is_right_real, is_right_hidden = (
            said == np.where(is_true, 1, _sign_for_false(model)) for said in (said_real, said_hidden)
        )

        def recalled(at: int) -> RecalledClaim:
            first, second = self.edited.edits[2 * kept[at] : 2 * kept[at] + 2]
            verdicts = model.prediction(answers[1][at]), model.prediction(answers[2][at])
            return RecalledClaim(
                self.corpus.ids[first.source], bool(is_true[at]), first.pair, second.pair, verdicts
            )

        surest = np.argsort(np.where(is_true, hidden - real, real - hidden), kind="stable")
        return Reliance(
            model.name,
            len(kept),
            area_above_chance(own, is_true, groups),
            area_above_chance(real, is_true, groups),
            area_above_chance(hidden, is_true, groups),
            area_difference(hidden, real, is_true, groups),
            share(said_real != 0, groups),
            [recalled(at) for at in surest.tolist() if is_right_real[at] and not is_right_hidden[at]],
            int((is_right_hidden & ~is_right_real).sum()),
        )


class Ablation(NamedTuple):
    """The result of an evidence ablation: how well each model judges a corpus's claims without their evidence."""

    ablated: AblatedCorpus
    models: Sequence[Reliance]
    conditions: Conditions


def can_support(model: NLIModel) -> bool:
    """Whether a model has a label that means supports."""
    return Meaning.SUPPORTS in map(meaning_of, model.labels)


def ablated_corpus(corpus: Corpus, work: Work) -> AblatedCorpus:
    """Give each distinct claim that the corpus supports or refutes the evidence of an unrelated pair.

    Raises:
        NothingToTestError: unless both a true claim and a false one get some.
    """
    rows_of: dict[str, dict[Meaning, int]] = defaultdict(dict)  # for each claim, a row of each meaning
    for place in random_order(corpus.pairs).tolist():
        pair = corpus.pairs[place]
        if (meaning := meaning_of(pair.label or "")) and meaning in _DECIDING:
            rows_of[pair.claim].setdefault(meaning, place)
    undisputed = [rows for rows in rows_of.values() if len(rows) == 1]
    places, disputed = (
        [place for rows in undisputed for place in rows.values()],
        len(rows_of) - len(undisputed),
    )
    if len({meaning for rows in undisputed for meaning in rows}) < 2:
        both = f" Claims that are both supported and refuted, {disputed:,} here, are neither."
        raise NothingToTestError(
            f"This test needs true claims and false ones, and {corpus.name} lacks pairs labelled supports or "
            f"pairs labelled refutes.{both if disputed else ''} Choose another corpus, or say what its labels "
            f"mean with {setting('label_map')}."
        )
    edits = UnrelatedEvidence(places).edits(corpus.pairs, work)
    ablated = AblatedCorpus(corpus, EditedPairs(corpus.pairs, edits), disputed, len(places) - len(edits) // 2)
    if ablated.is_true.all() or not ablated.is_true.any():
        raise NothingToTestError(
            f"The pairs of {corpus.name} share their texts or their names, so there is no unrelated evidence to give "
            "its claims. Use more rows, or a corpus on several subjects."
        )
    return ablated


def ablate(corpus: Corpus, models: Sequence[NLIModel], work: Work) -> Ablation:
    """Measure what each model can tell of the claims of `ablated_corpus`."""
    return ablated_corpus(corpus, work).run(models, work)


def _signs(model: NLIModel) -> NDArray[np.intp]:
    """The sign of each of a model's labels: 1 if it supports, -1 if it refutes, and otherwise 0."""
    signs = {Meaning.SUPPORTS: 1, Meaning.REFUTES: -1}
    return np.array([signs.get(meaning_of(label) or Meaning.NEITHER, 0) for label in model.labels])


def _sign_for_false(model: NLIModel) -> int:
    """The sign of the verdict that is right for a false claim. A two-way model can only withhold its support."""
    return 0 if len({*model.labels} - {NO_LABEL}) == 2 and _signs(model).min() == 0 else -1


def _limits(model: NLIModel) -> list[str]:
    """A sentence on what the share of decided claims means, for a model that cannot both refute and abstain."""
    signs = {sign for sign, label in zip(_signs(model), model.labels, strict=True) if label != NO_LABEL}
    if -1 not in signs:
        return [
            f"{model.name} has no label that means “refutes” alone, so only its “supports” counts as deciding a claim. "
            "Do not compare that share with a three-way model's."
        ]
    if 0 not in signs:
        return [
            f"{model.name} has no label for “not enough info”, so it must say “supports” or “refutes” of every claim. "
            "That share shows nothing about how it reads."
        ]
    return []


def _verdicts(model: NLIModel, outputs: Probabilities) -> NDArray[np.intp]:
    return np.asarray(_signs(model)[model.by_label(outputs).argmax(1)])


def _belief(model: NLIModel, outputs: Probabilities) -> NDArray[np.float64]:
    """The probability of supports, given that the label is supports or refutes.

    If a model never refutes, it is unconditional.
    """
    shares, signs = model.by_label(outputs).astype(float), _signs(model)
    support = shares[:, signs > 0].sum(1)
    either = shares[:, signs != 0].sum(1) if (signs < 0).any() else np.ones(len(shares))
    return np.asarray(np.divide(support, either, out=np.full(len(shares), 0.5), where=either > 0))
