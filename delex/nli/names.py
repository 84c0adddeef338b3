"""The masking that may follow a model's name, as in `deberta-fever-lex@pseudonyms`."""

from pathlib import Path

from delex.masking.policy import Policy, policy_named, preset_named


def split_masking(name: str | Path) -> tuple[str, Policy | None]:
    """A model's name without its masking, and that masking if it has one.

    Only a preset's name or a .json file counts as a masking, and a folder that exists is never split. So an "@"
    in a path or an address stays a part of the name.
    """
    whole = str(name)
    is_folder = any(
        Path(each).expanduser().is_dir() for each in (whole, whole.partition(":")[2]) if "@" in each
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
