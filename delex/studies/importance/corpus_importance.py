"""Sum a model's token importance over a corpus, to show which kinds of token it relies on."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from delex.corpora.corpus import Corpus
from delex.corpora.labels import NO_LABEL
from delex.corpora.pairs import texts_of
from delex.language.bulk import Work, each_pair
from delex.masking.detection.mentions import NEGATION
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import ENTITY_TYPES, OANER
from delex.masking.words import Word
from delex.nli.attribution.importance import explain, most_passes
from delex.nli.inputs import ModelInput
from delex.nli.interface import Method, NLIModel
from delex.nli.prompting.calls import Job
from delex.progress import silent
from delex.scoring.conditions import Conditions

# About how many of a slow model's passes each method is worth, on a pair of some forty words.
USUAL_PASSES: dict[Method, int] = {"attention": 1, "occlusion": 40, "integrated-gradients": 60}
TOKEN_KINDS = ("names", "tags", "negation", "other words")  # "names" are all that OA-NER would mask


class CorpusImportance(NamedTuple):
    """A model's importance over a corpus, by kind of token and by term."""

    kinds: pd.DataFrame
    terms: pd.DataFrame
    conditions: Conditions


def explaining(model: NLIModel, corpus: Corpus, work: Work) -> Job:
    """Return the `Job` of explaining every pair of a corpus, which bounds its calls to a served model."""
    pairs = each_pair(texts_of(corpus.pairs), replace(work, progress=silent), "", [model.policy.recognizer])
    return Job(lambda: sum(most_passes(model.tokenize(pair)) for pair in pairs))


def corpus_importance(
    model: NLIModel, corpus: Corpus, method: Method, work: Work, terms: int = 15
) -> CorpusImportance:
    """Sum a model's token importance over a corpus.

    Each pair has one unit of importance, shared out by the size of its scores for the predicted label.
    """
    pairs, is_cut, no_label, job = corpus.pairs, [], [], explaining(model, corpus, work)
    importance, tokens, by_term = (Counter[str]() for _ in range(3))
    for pair in each_pair(texts_of(pairs), work, f"Explaining {model.name}", [model.policy.recognizer]):
        read = model.tokenize(pair)
        is_cut.append(bool(read.cuts))
        with job:
            explained = explain(model, read, method)
        no_label.append(explained.prediction.label == NO_LABEL)
        sizes = np.abs(explained.scores)
        kinds = list(map(_kind, read.all_words, are_entities(read, mask_pair(pair, OANER))))
        for word, kind, share in zip(
            read.all_words, kinds, (sizes / (sizes.sum() or 1)).tolist(), strict=True
        ):
            importance[kind] += share
            tokens[kind] += 1 / len(kinds)  # type: ignore[assignment]
            if any(map(str.isalnum, word.text)):
                by_term[word.text if kind == "names" else word.text.lower()] += share
    whole = importance.total() or 1
    shares = [(kind, importance[kind] / whole, tokens[kind] / len(pairs)) for kind in TOKEN_KINDS]
    top = [(term, round(100 * share / whole, 2)) for term, share in by_term.most_common(terms)]
    return CorpusImportance(
        pd.DataFrame(shares, columns=["kind", "importance", "tokens"]),
        pd.DataFrame(top, columns=["term", "importance %"]),
        Conditions.of(corpus, model, is_cut, no_label),
    )


def are_entities(read: ModelInput, masked: MaskedPair, types: Collection[str] = ENTITY_TYPES) -> list[bool]:
    """For each word that a model read, whether it is part of an entity of these types that `masked` hides."""
    return [
        any(
            span.start < word.end and word.start < span.end and span.entity_type in types
            for span in text.spans
        )
        for words, text in zip(read.words, (masked.claim, masked.evidence), strict=True)
        for word in words
    ]


def _kind(word: Word, is_entity: bool) -> str:
    if word.span:
        return "tags"
    if is_entity:
        return "names"
    return "negation" if word.text.lower().replace("’", "'") in NEGATION else "other words"
