"""The one name of each thing that users see, and what each of the field's words means.

Pages and reports use these titles. Ids, such as `deberta-fever-oaner` and `fever:dev`, stay in links, commands and
exports.
"""

MASKING_TITLES = {
    "lex": "Unmasked (lexicalized)",
    "oaner": "Names masked (OA-NER)",
    "oaner-ss": "Names and words masked (OA-NER+SS)",
    "pseudonyms": "Pseudonyms",
}
# The same inside a sentence, after the name of a model: "the encoder with names masked".
MASKING_PHRASES = {
    "lex": "on unmasked text",
    "oaner": "with names masked",
    "oaner-ss": "with names and words masked",
    "pseudonyms": "with pseudonyms",
}
NETWORK_NAMES = {"adapter": "Encoder", "da": "DA", "da-plain": "Plain DA", "esim": "ESIM"}

MASKING_PAPER = "Panenghat et al. (2020)"
IMPACT_PAPER = "Magnolini and Magnini"

# Each word with its heading and its meaning, in whole sentences that need no other entry.
GLOSSARY: dict[str, tuple[str, str]] = {
    "pair": ("Pair", "A pair is a claim together with the evidence that it is checked against."),
    "label": (
        "Label",
        "A pair's label is its right answer. “Supports” means that the evidence shows the claim to be true, “refutes” "
        "that it shows it to be false, and “not enough info” that it does neither.",
    ),
    "verdict": (
        "Verdict",
        "A verdict is the label that a model gives to a pair, whether it is right or wrong.",
    ),
    "masking": (
        "Masking",
        "Masking hides words from a model, so that it must compare the claim with the evidence and cannot rely on what "
        "it remembers of them. Researchers call this delexicalization, and call unmasked text lexicalized.",
    ),
    "tag": (
        "Tag",
        "A tag stands in for hidden words. In person-c1, “person” is the kind of thing, “c” says that the claim "
        "mentions it, and 1 is its number. An “e” says that only the evidence mentions it. One thing has the same tag "
        "wherever it occurs.",
    ),
    "OA-NER": (
        MASKING_TITLES["oaner"],
        "Every name, date and number becomes a tag. OA-NER stands for overlap-aware named entity recognition.",
    ),
    "OA-NER+SS": (
        MASKING_TITLES["oaner-ss"],
        "Nouns and verbs become tags too. Each is named after its supersense, which is a broad class from the WordNet "
        "dictionary, such as “motion” or “food”.",
    ),
    "pseudonym": (
        "Pseudonym",
        "A pseudonym is an invented name in place of a real one. It reads as ordinary text, so any model can take it "
        "without being trained on it.",
    ),
    "recognizer": (
        "Recognizer",
        "The recognizer is the program that finds the names, dates and numbers in a text. It makes mistakes, which you "
        "can correct on the Compare page.",
    ),
    "encoder": (
        "Encoder",
        "The encoder is a small DeBERTa network that learnt English from a great deal of text. We then trained it to "
        "check claims, once for each masking. It is the best of the models that come with this app.",
    ),
    "DA": (
        "DA",
        "DA (Decomposable Attention) is a tiny network that learns to check claims from its training pairs alone. It is "
        "quick and often wrong, and it picks up shortcuts easily.",
    ),
    "ESIM": (
        "ESIM",
        "ESIM is another tiny network like DA, which also takes the order of words into account.",
    ),
    "FEVER": (
        "FEVER",
        "FEVER is a public corpus of claims that people wrote about Wikipedia articles. FEVER Symmetric is a smaller "
        "test built from it, in which the claim alone cannot give the label away.",
    ),
    "FNC-1": (
        "FNC-1",
        "FNC-1, the Fake News Challenge, is a public corpus of headlines paired with news articles. An article agrees "
        "with its headline, disagrees with it, only discusses it, or is unrelated.",
    ),
    "MNLI": ("MNLI", "MNLI is a public corpus of sentence pairs from many kinds of speech and writing."),
    "corpus": (
        "Corpus",
        "A corpus is a collection of pairs. Its training part teaches a model, its dev part guides choices, and its "
        "test part measures the result.",
    ),
    "lean": (
        "Lean",
        "A word or name leans to a label if the pairs that contain it have that label more often than other pairs do. "
        "A model can learn such a lean as a shortcut.",
    ),
    "term": (
        "Term",
        "A term is anything that we count in the pairs: a name, a number, a word, a phrase or a tag.",
    ),
    "probe": (
        "Probe",
        "The probe tests whether a model uses a term. It puts the term into other pairs, and measures how far the "
        "model moves toward the label that the term leans to.",
    ),
    "resource": (
        "Resource",
        "A resource is a piece of knowledge about words, such as a dictionary of synonyms. It matches, or aligns, words "
        "of the claim with words of the evidence.",
    ),
    "RID": (
        "RID",
        "The Resource Impact Differential (RID) measures how much more a resource matches in the pairs of one label "
        "than in the other pairs. A resource whose RID is near zero does not help to tell them apart.",
    ),
    "token": ("Token", "A token is one word, one punctuation mark or one tag."),
    "flip": ("Flip", "A flip is a verdict that changes when we edit the pair."),
    "harmless edit": (
        "Harmless edit",
        "A harmless edit touches no name and keeps the meaning, as removing the last full stop does. A model depends on "
        "names only if another name changes clearly more of its verdicts than such edits do.",
    ),
    "interval": (
        "Interval",
        "A range in brackets is a 95% interval: the true value very likely lies within it. If the interval of a "
        "difference includes zero, the difference could be chance. A point is one percentage point.",
    ),
    "seed": (
        "Seed",
        "A seed fixes the random choices in training. Training again with another seed gives a slightly different model.",
    ),
    "masking paper": (
        "The masking paper",
        f"{MASKING_PAPER}, “Towards the Necessity for Debiasing Natural Language Inference Datasets”, proposed the "
        "tags that this app uses, and found that they helped models on corpora that they were not trained on.",
    ),
    "impact paper": (
        "The resource impact paper",
        f"{IMPACT_PAPER} proposed a way to measure what a dictionary is worth to a corpus without training a model.",
    ),
}

_TAG_TYPES = {
    "person": "a person",
    "location": "a place",
    "organization": "an organization",
    "misc": "another kind of name, such as a title or a nationality",
    "date": "a date",
    "time": "a time of day",
    "number": "a number",
    "ordinal": "a rank, such as “third”",
    "money": "a sum of money",
    "percent": "a percentage",
    "entity": "a name, date or number",
    "word": "a noun or verb",
    # WordNet's supersenses.
    "act": "an action",
    "animal": "an animal",
    "body": "a part of the body, or caring for the body",
    "change": "a verb of changing",
    "emotion": "a verb of feeling",
    "event": "an event",
    "feeling": "a feeling",
    "food": "food or drink",
    "group": "a group of people or things",
    "motion": "a verb of moving",
    "motive": "a goal or a reason",
    "phenomenon": "something that happens in nature",
    "plant": "a plant",
    "process": "a natural process",
    "quantity": "an amount or a unit",
    "relation": "a relation between things",
    "shape": "a shape",
    "substance": "a material",
    "weather": "a verb of weather",
    "artifact": "a thing that people made",
    "attribute": "a quality",
    "cognition": "thinking or knowing",
    "communication": "saying, writing, or what is said or written",
    "competition": "fighting or competing",
    "consumption": "eating, drinking or using",
    "contact": "touching or hitting",
    "creation": "making or performing",
    "object": "a natural object",
    "perception": "seeing, hearing or feeling",
    "possession": "owning, buying or giving",
    "social": "something that people do together",
    "state": "a condition",
    "stative": "a verb of being or having",
}


def masking_title(name: str) -> str:
    """What a masking is called. A user's own policy keeps its name."""
    return MASKING_TITLES.get(name, name)


def masking_phrase(name: str) -> str:
    """The words for a masking that follow a model's name, as in "the model with names masked"."""
    return MASKING_PHRASES.get(name, f"with the masking {name}")


def model_title(network: str, corpus: str, masking: str) -> str:
    """What a shipped model is called, such as "Encoder with names masked" or "DA (FEVER) on unmasked text".

    Args:
        network: a key of `NETWORK_NAMES`.
        corpus: the title of what it was trained on. The encoder has only one, so its title leaves that out.
    """
    trained = "" if network == "adapter" else f" ({corpus})"
    return f"{NETWORK_NAMES[network]}{trained} {masking_phrase(masking)}"


def tag_type_meaning(type_: str) -> str:
    """What the first part of a tag stands for, such as "a verb of being or having" for "stative"."""
    return _TAG_TYPES.get(type_, f"a word of the class “{type_.replace('_', ' ')}”")
