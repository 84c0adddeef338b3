"""The steps of the lesson. Every number and verdict in them is computed as they are shown."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from delex.analysis.bias.training_counts import look_up
from delex.analysis.evaluation import swap_test
from delex.analysis.evaluation.comparison import compare
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.annotation import annotate
from delex.lesson.examples import BROKEN, FOLLOWED, LEANING, OTHER_NAME
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, OANER
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model
from delex.nli.persistence import shipped_counts
from delex.perturbation.replacement_names import REPLACEMENT_NAMES
from delex.perturbation.swap_targets import entity_named
from delex.perturbation.swappable import Swappable
from delex.render import charts, markup, swap_charts, swap_text
from delex.render.bias_tables import lean_sentence
from delex.render.pair_sentences import agreement, name_effect
from delex.render.text import plain
from delex.ui.offers import PAPER_MODELS
from delex.ui.state import controls, links
from delex.ui.widgets.drawing import draw
from delex.vocabulary import MASKING_TITLES
from delex.workspace import TypedPair

_SWAPPED_IN = 8
_LONGEST = 1000  # characters in a box, which a link must hold
_WHO = {"lex": "Reads the names", "oaner": "Reads tags for names", "oaner-ss": "Also reads classes for words"}


def a_name_leans() -> None:
    """Step 1: the labels of a few names in FEVER."""
    counts = shipped_counts("fever")
    st.write(
        "FEVER is a corpus of claims, each labelled by whether its evidence supports it. "
        "A name says nothing about that, yet some names come with one label more often than others do."
    )
    shown = st.container(border=True)
    name = controls.text("Try: look up a person, a place or a film", "look up", width=420).strip()
    seen = look_up(counts, filter(None, [*LEANING, name]))
    shown.html(markup.label_shares([*seen, ("(all pairs)", counts.totals)], is_large=True))
    shown.caption(f"Pairs that name each, in {plain(counts.title)}.")
    if name:
        st.markdown(plain(lean_sentence(counts, *look_up(counts, [name]))))
    _link("bias", "Rank every name on the Bias page")


def a_model_follows() -> None:
    """Step 2: a verdict that changes with the name."""
    st.write(
        "This model, the paper's small Decomposable Attention (DA), was trained on that corpus. The two pairs differ only in the name, "
        "so a model that reads the evidence would give both one verdict."
    )
    columns, reading, predictions = st.columns(2, border=True), st.container(), []
    name = controls.text("Try: put another name in", "other name", OTHER_NAME, width=420).strip()
    entity, model = _followed(), _models()[LEX.name]
    for pair, column in zip(
        (FOLLOWED.pair, entity.swapped(name or OTHER_NAME, "both")), columns, strict=True
    ):
        comparison = compare(annotate(pair.claim, pair.evidence), {LEX.name: model})
        prediction = comparison.predictions[LEX.name]
        predictions.append(prediction)
        with column:
            st.html(markup.masked_pair(comparison.masked[LEX.name], comparison.masked[OANER.name]))
            st.html(markup.verdict(prediction))
            draw(charts.label_bars(prediction.probabilities, "Probability"))
    reading.markdown(f"**{plain(name_effect(*predictions))}**")
    st.caption("This pair is a close call, chosen to show the effect. On most pairs a name changes little.")
    _link("importance", "See which words it relied on", FOLLOWED.pair)


def masking() -> None:
    """Step 3: a pair before and after masking."""
    st.write(
        "Masking puts a tag in place of each name. The tag keeps what matters to the verdict: "
        "the kind of thing, and whether the claim and the evidence speak of the same one."
    )
    shown = st.container()
    pair = _boxes("masked", FOLLOWED.pair, "Try: change the name on one side only, and watch its tag")
    with shown:
        _side_by_side(pair, [LEX.name, OANER.name], with_verdicts=False)
        st.html(markup.legend(mask_pair(annotate(pair.claim, pair.evidence), OANER)))
    _link("dial", "Mask more or less on the Dial page", pair)


def what_it_fixes() -> None:
    """Step 4: name swaps, for a lexicalized model and a masked one."""
    st.write(
        "A model trained on masked text reads a tag in place of each name that the recognizer finds. "
        "Each dot is the same pair with another name on both sides."
    )
    table = swap_names_for({PAPER_MODELS[0]: _WHO["lex"], PAPER_MODELS[1]: _WHO["oaner"]})
    st.markdown(plain(swap_text.masking_sentence(table[table["model"] == PAPER_MODELS[1]])))
    _link("swaps", "Swap names across a whole corpus", FOLLOWED.pair)


def swap_names_for(titles: Mapping[str, str]) -> pd.DataFrame:
    """Draws the followed pair with other names, for each of these models. Returns their swap table."""
    columns = st.columns(len(titles), border=True)
    own = controls.text("Try: add your own name", "own name", width=420).strip()
    entity, models = _followed(), list(map(load_model, titles))
    names = entity.usable(list(filter(None, [own, OTHER_NAME, *REPLACEMENT_NAMES["person"][:_SWAPPED_IN]])))
    if own and own not in names:
        st.info(f"“{plain(own)}” is left out: the pair has that name already.")
    table = swap_test.swap_table(entity, names, "both", models)
    for model, column in zip(models, columns, strict=True):
        rows = table[table["model"] == model.name]
        with column:
            st.markdown(f"**{titles[model.name]}:** {plain(swap_text.flips_sentence(rows))}")
            draw(swap_charts.swapped_names(rows, model.labels))
    return table


def what_it_breaks() -> None:
    """Step 5: a pair that masking makes impossible to judge."""
    st.write(
        "Masking also hides what a reader needs. Mask the verbs too, and words of opposite meaning "
        "can look alike. Mask a year, and nobody can tell which came first."
    )
    shown = st.container()
    pair = _boxes("broken", BROKEN.pair, "Try: write a pair that only the words themselves can decide")
    with shown:
        _side_by_side(pair, list(_WHO), with_verdicts=True)
    _link("errors", "Count what masking fixed and broke on the Errors page")


def _models() -> dict[str, NLIModel]:
    return {model.policy.name: model for model in map(load_model, PAPER_MODELS)}


def _followed() -> Swappable:
    pair = FOLLOWED.pair
    return entity_named(annotate(pair.claim, pair.evidence), LEANING[0])


def _boxes(key: str, start: Pair, task: str) -> Pair:
    st.markdown(f"**{task}.**")
    texts = []
    for side, column in zip(links.SIDES, st.columns([2, 3]), strict=True):
        with column:
            texts.append(
                controls.text(side.capitalize(), f"{key} {side}", getattr(start, side), max_chars=_LONGEST)
            )
    claim, evidence = texts
    if not (claim.strip() and evidence.strip()):
        raise DelexError("Type both a claim and its evidence, then press Enter.")
    return Pair(claim, evidence)


def _side_by_side(pair: Pair, maskings: Sequence[str], with_verdicts: bool) -> None:
    comparison = compare(annotate(pair.claim, pair.evidence), _models() if with_verdicts else {})
    linked = comparison.masked[maskings[-1]]
    st.html(markup.linking_style(linked))
    for name, column in zip(maskings, st.columns(len(maskings), border=True), strict=True):
        with column:
            st.markdown(f"**{_WHO[name] if with_verdicts else plain(MASKING_TITLES[name])}**")
            verdict = markup.verdict(comparison.predictions[name]) if with_verdicts else ""
            st.html(markup.masked_pair(comparison.masked[name], linked) + verdict)
    if with_verdicts:
        st.markdown(f"**{plain(agreement(comparison))}**")


def _link(page: str, label: str, pair: Pair | None = None) -> None:
    """To a page with the models that the lesson speaks of."""
    typed = TypedPair(pair.claim, pair.evidence) if pair else None
    if page in ("bias", "dial"):
        controls.page_link(page, label, pair=typed)
    else:
        controls.page_link(page, label, pair=typed, first=PAPER_MODELS[0], second=PAPER_MODELS[1])
