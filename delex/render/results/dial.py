"""The settings of the masking dial, in words."""

from delex.masking.policy import NAME_TYPES, Policy

# What each stop of the dial masks, by its short name.
STOP_TITLES = {
    "nothing": "Nothing",
    "pseudonyms": "All names, as pseudonyms",
    "people": "People's names",
    "names": "All names",
    "OA-NER": "Names, dates and numbers (OA-NER)",
    "no types": "OA-NER, in tags with no type",
    "no numbers": "OA-NER, in tags with no number",
    "hypernyms": "OA-NER, and words as hypernyms",
    "OA-NER+SS": "OA-NER, and words as supersenses (+SS)",
}


def description(policy: Policy) -> str:
    """What a policy masks, in a sentence or two."""
    if policy.masks_nothing:
        return "Nothing is masked."
    lifts = {"hypernym": f"their hypernym at depth {policy.depth}", "supersense": "their supersense"}
    masked = {
        f"entities of type {', '.join(policy.entity_types)}": policy.entity_types,
        "diseases, drugs and body parts": policy.terms.medical,
        "your own terms": policy.terms.own,
        f"nouns and verbs, as {lifts.get(policy.lift)}": policy.lift in lifts,
    }
    parts = {"type": policy.keeps_type, "side": policy.keeps_side, "number": policy.keeps_number}
    lost = [part for part, is_kept in parts.items() if not is_kept]
    tags = f" Tags have no {' and no '.join(lost)}." if lost and policy.writes_tags else ""
    if policy.pseudonyms and not set(NAME_TYPES).isdisjoint(policy.entity_types):
        tags = f" Names become pseudonyms.{tags}"
    return f"Masked: {'; '.join(what for what, is_on in masked.items() if is_on)}.{tags}"
