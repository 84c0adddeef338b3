"""Turn the masking up and down: one pair, the current corpus, and the models trained along the way."""

from delex.guides.dial.tabs import setting, this_setting, trained_settings
from delex.ui.state import controls
from delex.ui.widgets import heading

heading.show(
    "How much should be masked?",
    "Masking can take shortcuts away from a model, but it can also hide things that the model needs. The dial's stops "
    "run from the least masking to the most.",
    *("pair", "label", "masking", "tag", "OA-NER", "OA-NER+SS", "pseudonym"),
    *("lean", "DA", "FEVER", "FNC-1", "flip"),
)
policy = setting.choose()
view, tab = controls.tabs(["This setting", "Trained settings"], "dialling")
with tab:
    if view == "This setting":
        this_setting.show(policy)
    else:
        trained_settings.show(policy)
