"""Replace a name with others, and see whether the verdict follows it."""

from delex.studies.ablation import tab as without_evidence
from delex.studies.swaps import tab as swaps
from delex.ui.state import controls
from delex.ui.widgets import heading

_VIEWS = {
    "This pair": swaps.one_pair,
    "Across the corpus": swaps.across_corpus,
    "Does it read the evidence?": without_evidence.show,
    "DA and the encoder": swaps.of_shipped_models,
}

heading.show(
    "Does another name change the verdict?",
    "A model that reads the evidence should not care whether a story is about Ann or about Bob. This page swaps a "
    "name for others, and counts the verdicts that change. Harmless edits show how many would change anyway.",
    *("pair", "verdict", "flip", "harmless edit", "masking", "tag", "pseudonym", "recognizer"),
    *("encoder", "DA", "FEVER", "interval"),
)
view, tab = controls.tabs(_VIEWS, "swaps")
with tab:
    _VIEWS[view]()
