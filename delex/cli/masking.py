"""`delex mask` and `delex policy`: mask one pair or a whole file, and write a masking of one's own."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from delex import paths
from delex.errors import DelexError, refuse_overwriting
from delex.terminal.options import (
    FILE_HELP,
    Encoding,
    KeptColumns,
    Masking,
    Processes,
    ReadFlags,
    Scheduler,
    working,
)


def mask(
    reading: ReadFlags,
    file: Annotated[str | None, Argument(help=FILE_HELP, metavar="[FILE]")] = None,
    claim: Annotated[str | None, Option(help="Mask this claim, in place of a file.")] = None,
    evidence: Annotated[str | None, Option(help="The claim's evidence.")] = None,
    masking: Masking = "oaner",
    out: Annotated[
        Path | None, Option("--out", "-o", help="Write here, in the format its ending names.")
    ] = None,
    keep_empty: Annotated[
        bool,
        Option("--keep-empty", help="Keep rows with an empty text, unmasked, so that the output lines up."),
    ] = False,
    keep_column: KeptColumns = None,
    processes: Processes = None,
    scheduler: Scheduler = None,
) -> None:
    """Mask one pair, or every pair of a file."""
    from delex.corpora.io.writers import json_text
    from delex.corpora.loading import source_of
    from delex.masking import masker
    from delex.masking.corpus_masking import CheckedFile, mask_file
    from delex.masking.policy import policy_named

    if file is None and out is None and claim is not None and evidence is not None:
        masked = masker.mask(claim, evidence, masking)
        for side in (masked.claim, masked.evidence):
            print(" ".join(side.text.splitlines()))
        return
    if file is None or claim is not None or evidence is not None:
        raise DelexError("Give either a FILE, or both --claim and --evidence. -o goes with a FILE.")
    if keep_empty and reading.rows:
        raise DelexError("A sample cannot line up with its file. Leave out --rows or --keep-empty.")
    options, kept = replace(reading.options(), keep_empty=keep_empty), keep_column or ()
    chosen, source = policy_named(masking), source_of(file)
    with working(processes, scheduler) as work:
        if out:
            mask_file(source, options, chosen, work, out, [Path(masking).expanduser()], kept)
        else:
            for row in CheckedFile(source, options, chosen, kept).masked(work):
                print(json_text(row))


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
    kept, depth = (keep_type, keep_side, keep_number), depth if lift == "hypernym" else 0
    text = policy_json(Policy(out.stem, masked, lift, depth, *kept, listed, recognizer, pseudonyms))
    with paths.staged(out) as draft:
        draft.write_text(text, "utf-8")
