"""What gives the label away: the terms that lean, what masking does to them, and whether a model uses them."""

from delex.studies.bias.tabs import leaks, ledger, source, term_list
from delex.studies.probe import tab as probe
from delex.ui.state import controls
from delex.ui.widgets import heading, model_choice

heading.show(
    "What gives the label away?",
    "A model may guess the label from the claim alone, or from the evidence alone. If the pairs with some name or word have a label more often than other pairs do, we say that it leans to that "
    "label.",
    "pair",
    "label",
    "term",
    "lean",
    "masking",
    "tag",
    "probe",
    "FEVER",
    "FNC-1",
    "MNLI",
    "encoder",
    "DA",
    "interval",
)
kind = controls.chosen("terms", term_list.LISTS, term_list.NAMES)  # a link names the list, which is one tab
titles = {
    leaks.TAB: "Claim, evidence or column",
    kind: "Terms that lean",
    ledger.TAB: "What masking changes",
    probe.TAB: "Does a model use them?",
}
view, tab = controls.tabs(titles, "terms", titles)
with tab:
    if view == probe.TAB:
        probe.show(model_choice.choose_two())
    elif view == leaks.TAB:
        leaks.show(source.choose())
    elif view == ledger.TAB:
        ledger.show(source.choose())
    else:
        term_list.show(source.choose(), view)
