"""What may follow a model's name: a masking, as in `NAME@pseudonyms`, and meanings, as in `NAME#0=supports`."""

import re
from pathlib import Path

from delex.corpora.labels import own_label, parse_label_map
from delex.errors import DelexError
from delex.masking.policy import Policy, policy_named, preset_named
from delex.nli.identity import Meanings

# A model that gives a single score from 0 to 1 has two outputs: that score, and 1 less it.
SCORE_OUTPUTS = "high", "low"

_MEANINGS = re.compile(r"#([^#@/\\]*=[^#@/\\]*)(?=@|$)")


def split_meanings(name: str | Path) -> tuple[str, Meanings]:
    """Split the name of a model or a file of predictions into the name itself and the meanings given to its outputs.

    They may come before or after a masking. A file or folder that exists is never split.
    """
    whole = str(name)
    match = _MEANINGS.search(whole)
    if not match or any(
        Path(path).expanduser().exists() for path in (whole, whole.partition(":")[2]) if "#" in path
    ):
        return whole, ()
    meanings = tuple((output, own_label(label) or "") for output, label in parse_label_map(match[1]).items())
    if not all(label for _, label in meanings):
        raise DelexError(
            f"In {whole}, an output is given no label. Write them as in NAME#0=supports,1=refutes."
        )
    return whole[: match.start()] + whole[match.end() :], meanings


def meant(output: str, meanings: Meanings) -> str:
    """The label that an output stands for. "0" also names Hugging Face's "label_0"."""
    given = dict(meanings)
    return given.get(output) or given.get(output.removeprefix("label_")) or output


def split_masking(name: str | Path) -> tuple[str, Policy | None]:
    """A model's name without its masking, and that masking if it has one.

    Only a preset's name or a .json file counts as a masking, and a folder that exists is never split. So an "@"
    in a path or an address stays a part of the name.
    """
    whole = str(name)
    is_folder = any(
        Path(path).expanduser().is_dir() for path in (whole, whole.partition(":")[2]) if "@" in path
    )
    splits = [
        (whole[:place], whole[place + 1 :]) for place, letter in enumerate(whole) if letter == "@" and place
    ]
    # A policy's own path may hold an "@" too.
    splits.sort(key=lambda split: (Path(split[1]).expanduser().is_file(), len(split[0])))
    if splits and not is_folder:
        model, masking = splits[-1]
        if preset_named(masking) or masking.lower().endswith(".json"):
            return model, policy_named(masking)
    return whole, None
