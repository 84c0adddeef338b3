"""Open a corpus by its catalogue name or its path. Nothing here downloads."""

from collections.abc import Iterable
from pathlib import Path

from delex import paths
from delex.corpora.catalogue import CATALOGUE, NAMES, TEACHING, TEACHING_FILE, entry_of, split_of
from delex.corpora.corpus import Corpus, corpus_title
from delex.corpora.io.pair_reader import ReadOptions, read_file
from delex.corpora.io.sources import COMPRESSIONS, Source
from delex.errors import DelexError

TEACHING_TITLE = "Teaching corpus (model-labelled)"


def downloads_folder(name: str) -> Path:
    return paths.home() / "corpora" / entry_of(name).folder


def find_split(name: str) -> Source | None:
    """A catalogue split's file, in DELEX_DATA first and then among the downloads."""
    split, data = split_of(name), paths.data_folder()
    for folder in filter(None, (data and data / entry_of(name).folder, downloads_folder(name))):
        for stem in filter(None, (split.file, split.member)):
            for ending in ("", *COMPRESSIONS):
                if (file := folder / f"{stem}{ending}").is_file():
                    return Source(file)
        if split.member and (archive := folder / split.downloads[0].name).is_file():
            return Source(archive, member=split.member)
    return None


def how_to_get(name: str) -> str:
    entry = entry_of(name)
    if entry.apply_at:
        return f"{entry.title} needs an agreement with its owners. Apply at {entry.apply_at} and put {split_of(name).file} in {downloads_folder(name)}."
    return (
        f"{corpus_title(name)} is not on this machine. Get it with: delex data get {name} ({entry.download_size}), "
        "or set DELEX_DATA."
    )


def source_of(name: str | Path) -> Source:
    """A file by its path, or else a catalogue name such as "fnc1:test"."""
    file, key = Path(name).expanduser(), str(name).strip().lower()
    if file.is_file():
        return Source(file)
    if key == TEACHING:
        return Source(TEACHING_FILE)
    if key in NAMES:
        if source := find_split(key):
            return source
        raise DelexError(how_to_get(key))
    if (corpus := key.partition(":")[0]) in CATALOGUE:
        splits = ", ".join(f"{corpus}:{split}" for split in CATALOGUE[corpus].splits)
        raise DelexError(f"Name one of this corpus's splits: {splits}.")
    raise DelexError(
        f"There is no file {str(name)!r}. Give a file of pairs, or a name from `delex data list`."
    )


def splits_named(names: Iterable[str]) -> list[str]:
    """The catalogue splits that these names stand for. A corpus's name stands for all its splits."""
    named = []
    for name in names:
        splits = [split for split in NAMES if name.strip().lower() in (split, split.partition(":")[0])]
        if not splits:
            raise DelexError(f"The catalogue has no corpus {name!r}. See: delex data list")
        named += splits
    return list(dict.fromkeys(named))


def load_corpus(name: str | Path, options: ReadOptions | None = None) -> Corpus:
    key = str(name).strip().lower()
    title = None if Path(name).expanduser().is_file() else TEACHING_TITLE if key == TEACHING else key
    return read_file(source_of(name), options or ReadOptions(), title)
