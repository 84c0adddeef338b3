"""`delex data`: the catalogue of public corpora."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from delex import paths
from delex.terminal.messages import shown_progress
from delex.terminal.options import Masking, Processes, SampleSize, Scheduler, working

app = typer.Typer(
    help="List, download and mask the public corpora, or prepare to work offline.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
logger = logging.getLogger(__name__)

Names = Annotated[list[str], Argument(help="Corpora such as fnc1, or splits such as fnc1:test.")]


@app.command("list")
def list_corpora() -> None:
    """Show each corpus with its terms, and which splits are on this machine."""
    from delex.corpora.catalogue import CATALOGUE, TEACHING
    from delex.corpora.loading import TEACHING_TITLE, find_split

    print(f"{TEACHING}: {TEACHING_TITLE}, shipped")
    for key, entry in CATALOGUE.items():
        print(f"\n{entry.title} ({entry.download_size})\n  {entry.citation}\n  Licence: {entry.licence}")
        for name, split in entry.splits.items():
            absent = f"apply at {entry.apply_at}" if entry.apply_at else "not downloaded"
            state = "here" if find_split(f"{key}:{name}") else absent
            print(f"  {f'{key}:{name}':<22}{split.rows:>8,} rows as published   {state}")


@app.command()
def get(names: Names) -> None:
    """Download corpora into DELEX_HOME, unless they are already on this machine."""
    from delex.corpora.downloads import get_split
    from delex.corpora.loading import source_of, splits_named

    with shown_progress() as progress:
        for name in splits_named(names):
            get_split(name, progress)
            logger.info("%s is at %s", name, source_of(name).path)


@app.command()
def prepare(
    names: Annotated[list[str] | None, Argument(help="Corpora to fetch as well, such as fnc1.")] = None,
) -> None:
    """Fetch all that the app needs to work offline: spaCy's pipeline, the encoder, and any corpora named."""
    from delex.corpora.loading import splits_named
    from delex.language.encoder.pretrained import keep_in_home
    from delex.language.pipeline import pipeline_folder

    splits = splits_named(names or ())
    paths.check_writable_in(paths.home())
    with shown_progress() as progress:
        logger.info("spaCy's pipeline is at %s", pipeline_folder(progress))
        logger.info("The encoder is at %s", keep_in_home(progress))
    get(splits)
    logger.info("The app now works offline.")


@app.command()
def mask(
    names: Names,
    out: Annotated[Path, Option("--out", "-o", help="The folder to write to.")],
    masking: Masking = "oaner",
    download: Annotated[bool, Option("--get", help="First download what is missing.")] = False,
    rows: SampleSize = None,
    processes: Processes = None,
    scheduler: Scheduler = None,
) -> None:
    """Write every split of these corpora, masked, as compressed JSON Lines."""
    from delex.corpora.io.pair_reader import ReadOptions
    from delex.corpora.loading import source_of, splits_named
    from delex.masking.corpus_masking import mask_file
    from delex.masking.policy import policy_named

    policy = policy_named(masking)
    files = {name: out / f"{name.replace(':', '-')}-{policy.name}.jsonl.gz" for name in splits_named(names)}
    for file in files.values():
        paths.check_writable(file)
        paths.check_writable(file.with_name(f"{file.name}.manifest.json"))
    if download:
        get(names)
    sources = {name: source_of(name) for name in files}
    options = ReadOptions(skip_bad_rows=True, rows=rows)
    with working(processes, scheduler) as work:
        for name, source in sources.items():
            mask_file(source, options, policy, work, files[name], [Path(masking).expanduser()])
