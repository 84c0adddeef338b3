"""Compose the Results page as blocks, and store them in models/results/wording.json."""

from collections.abc import Iterable
from typing import Literal

import pandas as pd

from delex.shipped import published, wording
from delex.shipped.figures import read_figures
from delex.shipped.scores import Results
from delex.shipped.wording import ChartKind, PageBlock
from delex.studies.errors.display import causes
from delex.vocabulary import MASKING_PHRASES
from rebuild.experiments import plain_pairs, pseudonym_study
from rebuild.experiments.staleness import write_figures
from rebuild.results import (
    conclusions,
    masking_costs,
    masking_gain,
    open_questions,
    remedy_tables,
    score_tables,
)
from rebuild.results.cells import DIFFERENCES, encoder_cells

_METHOD = "How this is measured"


def write_wording() -> None:
    """Compose the page from the figures as they are now, and store it."""
    write_figures(wording.NAME, composed(), wording.sources_digest())


def composed() -> dict[str, list[PageBlock]]:
    """The blocks of each part of the page. They may read only the figures that `wording.SOURCES` lists."""
    results, swaps = Results(read_figures("scores")), read_figures("family-swaps")
    accuracies, (first, *others) = pseudonym_study.accuracies(), conclusions.conclusions()
    return {
        "masking gain": _masking_gain(),
        "findings": [_words("markdown", "\n\n".join([first, *(each.replace("**", "") for each in others)]))],
        "chart": [
            _table(
                "losses against flips", masking_costs.chart_points(accuracies, swaps), masking_costs.TITLE
            ),
            _words("caption", conclusions.CHART_KEY),
        ],
        "method": [
            _folded(
                _METHOD,
                *_paragraphs([masking_costs.method(accuracies, swaps), *conclusions.method()]),
                _table("table", masking_costs.table(accuracies, "test"), masking_costs.caption("test")),
            )
        ],
        "costs": [*_causes(), *_encoder(results), *_plain_pairs(results)],
        "paper": _paper(results),
        "checks": _checks(results),
        **{f"gains of {masking}": _gains(results, masking) for masking in ("oaner", "oaner-ss")},
        "remedies": [*_remedies(), *_open_questions(results)],
        "names followed": _paragraphs(conclusions.names_followed(swaps)),
    }


def _masking_gain() -> list[PageBlock]:
    """When masking helps on another corpus, from the paper's network to ours."""
    figures = read_figures("masking-gain")
    return [
        _words("answer", masking_gain.lead(figures)),
        _words("text", masking_gain.reading(figures)),
        _table("scores by step", masking_gain.chart_points(figures), masking_gain.TITLE),
        _words("caption", masking_gain.key(figures)),
        _folded(
            _METHOD,
            *_paragraphs(masking_gain.method(figures)),
            _table("table", masking_gain.table(figures), masking_gain.TITLE),
        ),
    ]


def _causes() -> list[PageBlock]:
    """Why masking makes the pretrained encoder wrong."""
    figures = read_figures("causes")
    title = f"The causes of broken and fixed pairs, in {figures['corpus']}"
    return [
        _words("heading", "Why does masking cost the encoder accuracy?"),
        _words("text", conclusions.causes_conclusion(figures)),
        {"kind": "causes", "text": title, "data": figures["counts"]},
        _words(
            "caption",
            "A pair is broken if only the unmasked encoder gets it right, and fixed if only the masked one does. Pale bars "
            "have no deciding words. These are not the test pairs of the chart at the top, so the loss is not quite the same.",
        ),
        _table("footer", causes.counts_table(figures["counts"]), title),
        _folded(_METHOD, *_paragraphs(causes.METHOD)),
    ]


def _encoder(results: Results) -> list[PageBlock]:
    """The pretrained encoder's scores on each corpus."""
    return [
        _words("heading", "Does it pay off on other corpora?"),
        _words("text", conclusions.encoder_conclusion(results)),
        _table(
            "table", score_tables.seed_scores(results, encoder_cells(results)), score_tables.ENCODER_SEEDS
        ),
        _words("caption", score_tables.OTHER_CORPORA),
        _folded(
            "The scores of the three encoders that come with this app",
            _table("table", score_tables.encoder_scores(results), score_tables.ENCODER_SCORES),
        ),
    ]


def _plain_pairs(results: Results) -> list[PageBlock]:
    """Each model's accuracy on each kind of plain pair."""
    title, accuracies = "Accuracy on plain pairs, in percent", score_tables.plain_pairs(results)
    key = "Each column is one kind of pair. The stronger a cell's colour, the more of them the model gets wrong."
    method = (
        "The pairs come from templates, with a third for each label, and no model was trained on them. Each "
        "kind has only a few templates, which are model-labelled, so a figure shows where a model fails and is "
        "no precise rate. A masked model sees whether two numbers are equal, and never which is larger, so it "
        "cannot check “over 100” against “120”."
    )
    templates = _table("table", plain_pairs.examples(), "A template of each kind of plain pair")
    return [
        _words("heading", "Which plain pairs does each model get wrong?"),
        _words("text", conclusions.plain_pairs_conclusion(results)),
        _table("accuracy grid", accuracies, title),
        _words("caption", key),
        _table("footer", accuracies, title),
        _folded(_METHOD, _words("text", method), templates),
    ]


def _paper(results: Results) -> list[PageBlock]:
    """The paper's Tables 2 to 4 with our figures in them."""
    blocks = [
        _words("answer", conclusions.whether_the_gain_appears(results)),
        _words("text", conclusions.paper_conclusion(results)),
    ]
    for title, table in score_tables.paper_tables(results).items():
        caption = f"{title}. Scores in percent, ours beside those of {published.PAPER}"
        blocks += _words("heading", title), _table("table", table, caption)
    return [*blocks, _words("caption", score_tables.KEY)]


def _checks(results: Results) -> list[PageBlock]:
    """How our runs differ from the paper's, and the scores that ours must beat."""
    return [
        _folded("How our runs differ from the paper's", _bullets(DIFFERENCES)),
        _folded(
            "How far does a model get without the evidence?",
            _words(
                "text",
                "A score means little until it beats that of one fixed answer, and that of a model that reads only the claim.",
            ),
            _table("table", score_tables.baselines(results), "Scores on test pairs, in percent"),
        ),
    ]


def _gains(results: Results, masking: str) -> list[PageBlock]:
    """What a masking changes for each of the paper's networks on each test set."""
    title = f"The change in score {MASKING_PHRASES[masking]}, in points, with 95% intervals"
    gains = score_tables.grid(results, masking)
    key = [
        "Each row is a network and the corpus that it was trained on. Blue is a gain from masking, and orange a "
        "loss. An uncoloured cell, marked ≈, could be chance."
    ]
    if (seeds := gains["seeds"].max()) > 1:
        key.append(
            f"A cell marked † is the mean of {seeds} training runs, and its interval allows for how they differ."
        )
    key.append(
        "Where a model was trained only once, training it again could move the figure by more than its interval."
    )
    return [
        _words("text", conclusions.small_networks_conclusion(results, masking)),
        _table("gain grid", gains, title),
        _words("caption", " ".join(key)),
        _words("caption", score_tables.OTHER_CORPORA),
        _table("footer", gains, title),
    ]


def _remedies() -> list[PageBlock]:
    """What each remedy buys and costs."""
    figures = read_figures("remedies")
    introduction = (
        "Masking is one of three remedies that we tried on DA. Another adds training pairs with other names in "
        "them. The third gives less weight in training to pairs in which a phrase gives the label away. Each is "
        "compared with DA trained with no remedy."
    )
    method = (
        "A flip is a verdict that changes. Another person's name on both sides should cause none, and nor "
        "should a harmless edit of the same pairs, such as removing the last full stop. Another name "
        "in the claim alone should end a verdict of “supports”, so there a flip is right. The names in this "
        "test are not those that were swapped in for training. The command `delex train` tries a remedy on "
        "your own corpus."
    )
    return [
        _words("heading", "What does each remedy buy, and what does it cost?"),
        _words("text", introduction),
        _bullets(remedy_tables.remedy_conclusions(figures)),
        _table("table", remedy_tables.remedy_table(figures), remedy_tables.remedy_caption(figures)),
        _folded(_METHOD, _words("markdown", method)),
    ]


def _open_questions(results: Results) -> list[PageBlock]:
    """Our answers to the questions that the masking paper leaves open."""
    blocks: list[PageBlock] = []
    for title, answer in (
        ("Does a teacher help a masked model?", open_questions.distillation(results)),
        ("Does masking medical terms help?", open_questions.medical_terms(results)),
    ):
        blocks += [
            _words("heading", title),
            _words("markdown", answer.reading),
            _table("table", answer.table, answer.caption),
        ]
    tuning = _table(
        "table", open_questions.tuning_table(results), "Accuracy on dev pairs in percent, after one run"
    )
    return [*blocks, _folded("How the teachers were chosen", _words("text", open_questions.TUNING), tuning)]


def _words(kind: Literal["answer", "heading", "text", "markdown", "caption"], text: str) -> PageBlock:
    return {"kind": kind, "text": text}


def _paragraphs(texts: Iterable[str]) -> list[PageBlock]:
    return [_words("text", text) for text in texts]


def _bullets(lines: Iterable[str]) -> PageBlock:
    return _words("markdown", "\n".join(f"- {line}" for line in lines))


def _table(kind: Literal["table", "footer"] | ChartKind, table: pd.DataFrame, title: str) -> PageBlock:
    """A block that holds a table. An empty cell becomes None, since JSON has no NaN."""
    return {
        "kind": kind,
        "text": title,
        "data": table.astype(object).where(table.notna(), None).to_dict("list"),
    }


def _folded(title: str, *blocks: PageBlock) -> PageBlock:
    return {"kind": "folded", "text": title, "blocks": list(blocks)}
