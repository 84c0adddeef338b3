"""The steps of the lesson. Every number and verdict in them is computed as they are shown."""

from collections.abc import Sequence

import streamlit as st

from delex.analysis import swaps
from delex.analysis.acquaintance import look_up
from delex.analysis.comparison import compare
from delex.analysis.stand_ins import STAND_INS
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.experiments.bias_counts import shipped_counts
from delex.language.annotation import annotate
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, OANER, TITLES
from delex.nli.judge import Judge
from delex.nli.loading import load_model
from delex.ui import charts, markup, model_choice, probe_charts
from delex.ui.examples import BROKEN, FOLLOWED, LEANING, OTHER_NAME
from delex.ui.text import plain

_SWAPPED_IN = 8
_WHO = {"lex": "Reads the names", "oaner": "Reads tags for names", "oaner-ss": "Also reads classes for words"}


def a_name_leans() -> None:
    counts = shipped_counts("fever")
    st.write(
        "FEVER is a corpus of claims, each labelled by whether its evidence supports it. "
        "A name says nothing about that, yet some names come with one label more often than others do."
    )
    shown = st.container(border=True)
    name = st.text_input("Try: look up a person, a place or a film", key="looked_up", width=420).strip()
    seen = look_up(counts, filter(None, [*LEANING, name]))
    shown.html(markup.label_shares([*seen, ("(all pairs)", counts.totals)], is_large=True))
    shown.caption(f"Pairs that name each, in {plain(counts.title)}.")
    _link("bias", "Rank every name on the Bias page")


def a_model_follows() -> None:
    st.write(
        "This model was trained on that corpus. The two pairs differ only in the name, "
        "so a model that reads the evidence would give both one verdict."
    )
    columns = st.columns(2, border=True)
    name = st.text_input("Try: put another name in", OTHER_NAME, key="other_name", width=420).strip()
    entity, model = _followed(), _models()[LEX.name]
    for pair, column in zip(
        (FOLLOWED.pair, entity.swapped(name or OTHER_NAME, "both")), columns, strict=True
    ):
        comparison = compare(annotate(pair.claim, pair.evidence), {LEX.name: model})
        prediction = comparison.predictions[LEX.name]
        with column:
            st.html(markup.masked_pair(comparison.masked[LEX.name], comparison.masked[OANER.name]))
            st.html(markup.verdict(prediction))
            charts.label_bars(prediction.probabilities, "Probability")
    st.caption("This pair is a close call, chosen to show the effect. On most pairs a name changes little.")
    _link("importance", "See which words it relied on", FOLLOWED.pair)


def masking() -> None:
    st.write(
        "Masking puts a tag in place of each name. The tag keeps what matters to the verdict: "
        "the kind of thing, and whether the claim and the evidence speak of the same one."
    )
    shown = st.container()
    pair = _boxes("masked", FOLLOWED.pair, "Try: change the name on one side only, and watch its tag")
    with shown:
        _side_by_side(pair, [LEX.name, OANER.name], with_verdicts=False)
        st.html(markup.legend())
    _link("dial", "Mask more or less on the Dial page", pair)


def what_it_fixes() -> None:
    st.write(
        "A model trained on masked text never sees the name, so it cannot follow it. "
        "Each dot is the same pair with another name on both sides."
    )
    columns = st.columns(2, border=True)
    own = st.text_input("Try: add your own name", key="own_name", width=420).strip()
    entity, models = _followed(), [_models()[each.name] for each in (LEX, OANER)]
    names = entity.usable(list(filter(None, [own, OTHER_NAME, *STAND_INS["person"][:_SWAPPED_IN]])))
    table = swaps.swap_table(entity, names, "both", models)
    for model, column in zip(models, columns, strict=True):
        rows = table[table["model"] == model.name]
        with column:
            st.markdown(
                f"**{_WHO[model.policy.name]}:** {rows['flipped'].sum()} of {len(names)} names change its verdict."
            )
            probe_charts.swapped_names(rows, model.labels)
    _link("swaps", "Swap names across a whole corpus", FOLLOWED.pair)


def what_it_breaks() -> None:
    st.write(
        "Masking also hides what a reader needs. Mask the verbs too, and words of opposite meaning "
        "can look alike. Mask a year, and nobody can tell which came first."
    )
    shown = st.container()
    pair = _boxes("broken", BROKEN.pair, "Try: write a pair that only the words themselves can decide")
    with shown:
        _side_by_side(pair, list(TITLES), with_verdicts=True)
    _link("errors", "Count what masking fixed and broke on the Errors page")


def _models() -> dict[str, Judge]:
    return {model.policy.name: model for model in map(load_model, model_choice.DEFAULTS)}


def _followed() -> swaps.Swappable:
    pair = FOLLOWED.pair
    return swaps.entity_named(mask_pair(annotate(pair.claim, pair.evidence), OANER), LEANING[0])


def _boxes(key: str, start: Pair, task: str) -> Pair:
    st.markdown(f"**{task}.**")
    claim, evidence = (
        column.text_input(side, text, key=f"{key} {side}")
        for side, text, column in zip(
            ("Claim", "Evidence"), (start.claim, start.evidence), st.columns([2, 3]), strict=True
        )
    )
    if not (claim.strip() and evidence.strip()):
        raise DelexError("Type both a claim and its evidence, then press Enter.")
    return Pair(claim, evidence)


def _side_by_side(pair: Pair, maskings: Sequence[str], with_verdicts: bool) -> None:
    comparison = compare(annotate(pair.claim, pair.evidence), _models() if with_verdicts else {})
    linked = comparison.masked[maskings[-1]]
    st.html(markup.linking_style(linked))
    for name, column in zip(maskings, st.columns(len(maskings), border=True), strict=True):
        with column:
            st.markdown(f"**{_WHO[name] if with_verdicts else plain(TITLES[name])}**")
            verdict = markup.verdict(comparison.predictions[name]) if with_verdicts else ""
            st.html(markup.masked_pair(comparison.masked[name], linked) + verdict)


def _link(page: str, label: str, pair: Pair | None = None) -> None:
    st.page_link(
        f"pages/{page}.py",
        label=label,
        icon=":material/open_in_new:",
        query_params={"claim": pair.claim, "evidence": pair.evidence} if pair else None,
    )
