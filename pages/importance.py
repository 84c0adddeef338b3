"""Which tokens two models relied on, by three methods, and whether to believe each."""

from delex.studies.importance import tab as importance
from delex.ui.state import controls
from delex.ui.widgets import heading, model_choice

_VIEWS = {
    "Tokens": importance.tokens,
    "Alignment": importance.alignment,
    "Faithfulness": importance.deletions,
    "Across the corpus": importance.across_corpus,
}

heading.show(
    "Which tokens mattered?",
    "A token is a word, a punctuation mark, or a tag that hides a name. This page shades each token by how much it "
    "mattered to a model's verdict. Occlusion, the method that it opens with, deletes one token at a time.",
    *("verdict", "masking", "tag", "OA-NER", "OA-NER+SS", "pseudonym", "encoder", "DA", "FEVER"),
)
models = model_choice.choose_two()
view, tab = controls.tabs(_VIEWS, "importance")
with tab:
    _VIEWS[view](models)
