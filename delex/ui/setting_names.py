"""How a message on a page names a setting: by its control, or in plain words, and never by a command's flag."""

_COLUMN_ROLES = ("claim", "evidence", "label", "split", "id", "group")
_CONTROLS = {
    **{f"{role}_column": f"“{role.capitalize()} column” on the Data page" for role in _COLUMN_ROLES},
    "label_map": "“Columns and labels” on the Data page",
    "sheet": "“Sheet” on the Data page",
    "encoding": "“Encoding” (offered for a corpus, on the Data page)",
    "bodies": "the same upload",
    "prediction_column": "“Prediction column” on the Errors page",
    "prediction_id_column": "“Its id column” on the Errors page",
    "outputs": "“What its outputs mean”, beside the choice of models",
    "term": "the box for terms",
    "train": "“Find each term's lean in”",
    "positive": "“Label to set against the others”",
    "word_list": "“Your own word list”",
    "base": "the command “delex train”",
}


def as_control(name: str) -> str:
    """The words for a setting, such as `label_map`, on a page."""
    return _CONTROLS.get(name, f"the “{name.replace('_', ' ')}” setting")
