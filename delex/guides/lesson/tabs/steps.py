"""The first five steps of the lesson. Every number and verdict in them is computed as they are shown."""

from collections.abc import Mapping, Sequence

import streamlit as st

from delex.corpora.catalogue import TEACHING
from delex.corpora.examples import BROKEN, FOLLOWED, LABELLED, LEANING, OTHER_NAME, YEARS
from delex.corpora.pairs import Pair
from delex.display import markup
from delex.display.text import plain
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.swap_targets import entity_named
from delex.edits.swappable import Swappable
from delex.errors import DelexError
from delex.guides.compare.comparison import Comparison, compare
from delex.guides.compare.wording import agreement
from delex.guides.lesson import wording
from delex.language.annotation import annotate
from delex.masking.policy import LEX, OANER, PRESETS
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model
from delex.nli.persistence import shipped_counts
from delex.studies.bias.tables import lean_sentence
from delex.studies.bias.training_counts import look_up
from delex.studies.swaps import charts as swap_charts
from delex.studies.swaps import swap_test
from delex.studies.swaps import wording as swap_text
from delex.ui.offers import PAPER_MODELS, offered
from delex.ui.state import controls, links
from delex.ui.widgets import heading
from delex.ui.widgets.drawing import draw
from delex.vocabulary import masking_title
from delex.workspace import TypedPair

_SWAPPED_IN, _RIGHT = 8, "supports"  # names, and the label of the pair that the steps follow
_LONGEST = 1000  # characters in a box, which a link must hold
_ON_DA = {"first": PAPER_MODELS[0], "second": PAPER_MODELS[1]}


def a_name_leans() -> None:
    """Step 1: what a pair and its label are, and the labels of a few names in FEVER."""
    st.write(
        "A *pair* is a claim together with its evidence. Its *label* is the right answer to one question: "
        "does this evidence show that this claim is true?"
    )
    for pair, column in zip(LABELLED, st.columns(len(LABELLED), border=True), strict=True):
        column.html(markup.masked_pair(_compared(pair).masked[LEX.name]) + wording.label_line(pair))

    counts = shipped_counts("fever")
    st.write(
        f"Models learn from FEVER, which has {sum(counts.totals.values()):,} such pairs. A name should say nothing about the label, "
        "yet some names *lean*: their pairs have one label more often than others do."
    )
    shown = heading.result()
    name = controls.text("Try: look up a person, a place or a film", "look up", width=420).strip()
    seen = look_up(counts, filter(None, [*LEANING, name]))
    with shown:
        heading.answer(lean_sentence(counts, *look_up(counts, [name or LEANING[0]])))
        st.html(markup.label_shares([*seen, ("All pairs", counts.totals)]))
        st.caption(
            "Each bar shows the labels of the pairs that have the name in their claim or their evidence. "
            "The number of pairs is in brackets."
        )
    _link("bias", "Rank every name on the Bias page", terms="Entities", counted="FEVER", side="both")


def a_model_follows() -> None:
    """Step 2: a verdict that changes with the name."""
    st.write(
        "We trained a tiny network, called DA (Decomposable Attention), on FEVER. The label that it gives a pair is its *verdict*. "
        "These two pairs differ only in the name, and in both the evidence supports the claim."
    )
    shown = heading.result()
    name = (
        controls.text("Try: put another name in", "other name", OTHER_NAME, width=420).strip() or OTHER_NAME
    )
    model = load_model(PAPER_MODELS[0])
    table = swap_test.swap_table(_followed(), [name], "both", [model])
    with shown:
        heading.answer(wording.name_effect(table))
        pairs = FOLLOWED.pair, _followed().swapped(name, "both")
        for pair, column in zip(pairs, st.columns(2, border=True), strict=True):
            comparison = _compared(pair, {LEX.name: model})
            prediction = comparison.predictions[LEX.name]
            column.html(markup.masked_pair(comparison.masked[LEX.name], comparison.masked[OANER.name]))
            column.html(markup.verdict(prediction))
            column.html(markup.probability_bars(prediction.probabilities))
        st.caption(
            "A harmless edit, such as removing the full stop, touches no name. We chose this pair because it shows the "
            "effect: on most pairs, another name leaves the verdict as it was."
        )
    _link("importance", "See which words it relied on", FOLLOWED.pair, importance="Tokens", **_ON_DA)


def masking() -> None:
    """Step 3: a pair before and after masking."""
    st.write(
        "*Masking* hides the names from a model. A program called the recognizer finds each name, date and number, and a "
        "*tag* takes its place. A tag keeps only the kind of thing, and whether the claim and the evidence speak of the "
        "same one. Researchers call this masking OA-NER, for overlap-aware named entity recognition."
    )
    shown = heading.result()
    pair = _boxes(
        "masked", FOLLOWED.pair, "Try: change the name in the claim only, and watch the tag in the evidence"
    )
    comparison = _compared(pair)
    with shown:
        heading.answer(wording.shared_tags(comparison.masked[OANER.name]))
        _side_by_side(comparison, [LEX.name, OANER.name])
    _link(
        "dial",
        "Mask more or less on the Dial page",
        pair,
        dialling="This setting",
        dial="OA-NER",
        corpus=TEACHING,
    )


def what_it_fixes() -> None:
    """Step 4: name swaps, for a model that reads names and for one that reads tags."""
    st.write(
        "We trained DA a second time, on masked text. Both models now judge the pair from step 2 with other names in it, "
        "and with three harmless edits. The meaning stays, so the verdict should."
    )
    shown = heading.result()
    own = controls.text("Try: add your own name", "own name", width=420).strip()
    entity, models = _followed(), list(map(load_model, PAPER_MODELS[:2]))
    names = entity.usable(list(filter(None, [own, OTHER_NAME, *REPLACEMENT_NAMES["person"][:_SWAPPED_IN]])))
    if own and own not in names:
        st.info(f"We skipped “{plain(own)}”, because the pair already mentions that name.")
    table, masked = (
        swap_test.swap_table(entity, names, "both", models, label=_RIGHT),
        _compared(FOLLOWED.pair).masked,
    )
    with shown:
        heading.answer(swap_text.masking_sentence(table[table["model"] == PAPER_MODELS[1]]))
        for model, column in zip(models, st.columns(len(models), border=True), strict=True):
            rows, title = table[table["model"] == model.name], offered().title(model.name)
            rows = rows.assign(model=title, name=[entity.name, *rows["name"].iloc[1:]])
            with column:
                st.markdown(f"###### {plain(title)}", anchors=False)
                st.html(markup.masked_pair(masked[model.policy.name], masked[OANER.name]))
                st.markdown(plain(swap_text.flips_sentence(rows)))
                draw(swap_charts.swapped_names(rows, _RIGHT))
        st.caption(swap_text.MARKS)
    _link(
        "swaps",
        "Swap names across a whole corpus",
        FOLLOWED.pair,
        swaps="Across the corpus",
        corpus=TEACHING,
        **_ON_DA,
    )


def what_it_breaks() -> None:
    """Step 5: pairs that masking makes impossible to judge."""
    with heading.result():
        heading.answer("Masking also hides things that a reader needs.")
        st.write(
            "These two pairs have opposite labels. Masked, they are the same text, so no model can get both right."
        )
        for pair, column in zip(YEARS, st.columns(len(YEARS), border=True), strict=True):
            masked, (typed, read) = _compared(pair).masked, column.columns(2)
            typed.caption("A reader sees")
            read.caption("A masked model sees")
            typed.html(markup.masked_pair(masked[LEX.name], masked[OANER.name]))
            read.html(markup.masked_pair(masked[OANER.name]))
            column.html(wording.label_line(pair))
    st.write(
        "A stronger masking also turns each noun and verb into a tag for its broad class, so words of opposite meaning "
        "can look alike. Each column has the verdict of a DA that was trained on that kind of text."
    )
    shown = st.container()
    pair = _boxes(
        "broken", BROKEN.pair, "Try: write a pair whose label can no longer be told once it is masked"
    )
    comparison = _compared(pair, {model.policy.name: model for model in map(load_model, PAPER_MODELS)})
    with shown:
        _side_by_side(comparison, list(PRESETS))
        st.markdown(plain(agreement(comparison)))
    _link(
        "errors",
        "Count what masking fixed and broke on the Errors page",
        errors="Cases",
        corpus=TEACHING,
        **_ON_DA,
    )


def _compared(pair: Pair, models: Mapping[str, NLIModel] | None = None) -> Comparison:
    return compare(annotate(pair.claim, pair.evidence), models or {})


def _followed() -> Swappable:
    pair = FOLLOWED.pair
    return entity_named(annotate(pair.claim, pair.evidence), LEANING[0])


def _boxes(key: str, start: Pair, task: str) -> Pair:
    """Draw a task, and a box for each side of a pair. Returns the pair in the boxes."""
    st.markdown(f"{task}.")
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


def _side_by_side(comparison: Comparison, maskings: Sequence[str]) -> None:
    """Draw a pair under each masking, with any verdicts, and then what their tags mean."""
    fullest = comparison.masked[maskings[-1]]
    st.html(markup.linking_style(fullest))
    for name, column in zip(maskings, st.columns(len(maskings), border=True), strict=True):
        with column:
            st.markdown(f"###### {plain(masking_title(name))}", anchors=False)
            verdict = markup.verdict(comparison.predictions[name]) if comparison.predictions else ""
            st.html(markup.masked_pair(comparison.masked[name], fullest) + verdict)
    st.html(markup.legend(*map(comparison.masked.__getitem__, maskings)))


def _link(page: str, label: str, pair: Pair | None = None, /, **settings: str) -> None:
    """Draw a link that opens a page with these settings alone, whatever the visitor last chose there."""
    typed = TypedPair(pair.claim, pair.evidence) if pair else None
    controls.page_link(page, label, ":material/open_in_new:", typed, True, **settings)
