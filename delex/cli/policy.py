"""`delex policy`: write a masking policy to a file."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from delex import paths
from delex.errors import DelexError, refuse_overwriting
from delex.terminal.options import Encoding


def policy(
    out: Annotated[Path, Option("--out", "-o", help="The .json file to write; its stem names the policy.")],
    types: Annotated[
        str | None, Option(help='Entity types, joined by commas; "" for none. Default: all.')
    ] = None,
    lift: Annotated[Literal["none", "hypernym", "supersense"], Option(help="For nouns and verbs.")] = "none",
    depth: Annotated[int, Option(help="Of the hypernym, below WordNet's root.")] = 6,
    keep_type: Annotated[bool, Option(help="Whether tags keep their type.")] = True,
    keep_side: Annotated[bool, Option(help="Likewise their side.")] = True,
    keep_number: Annotated[bool, Option(help="Likewise their number.")] = True,
    terms: Annotated[Path | None, Option(help="A table of terms to mask: term, type.")] = None,
    sheet: Annotated[str | None, Option(help="Its sheet, in a workbook.")] = None,
    encoding: Encoding = None,
    medical: Annotated[
        bool, Option("--medical", help="Mask WordNet's diseases, drugs and body parts.")
    ] = False,
    recognizer: Annotated[
        str, Option(help="A spaCy pipeline's name or folder, or hf:NAME for a token classifier.")
    ] = "",
    pseudonyms: Annotated[
        bool,
        Option("--pseudonyms", help="Give names invented words in place of tags. Default types: the names."),
    ] = False,
) -> None:
    """Write a masking policy, for --masking to read."""
    from delex.corpora.io.sources import Source
    from delex.language.other_recognizers import labels_of, portable_name
    from delex.masking.policy import ENTITY_TYPES, NAME_TYPES, Policy, policy_json
    from delex.masking.term_lists import TermList, read_terms

    if out.suffix != ".json":
        raise DelexError("Give a name that ends in .json.")
    paths.check_writable(out)
    if recognizer:
        recognizer = portable_name(recognizer)
        labels_of(recognizer)
    usual = NAME_TYPES if pseudonyms else ENTITY_TYPES
    masked = usual if types is None else tuple(types.lower().replace(",", " ").split())
    refuse_overwriting(out, [terms] if terms else [])
    listed = TermList(medical, read_terms(Source(terms, encoding=encoding, sheet=sheet)) if terms else ())
    kept = keep_type, keep_side, keep_number
    text = policy_json(
        Policy(out.stem, masked, lift, depth * (lift == "hypernym"), *kept, listed, recognizer, pseudonyms)
    )
    with paths.staged(out) as draft:
        draft.write_text(text, "utf-8")
