"""For a model that runs elsewhere: write out the pairs that a test asks about."""

from collections.abc import Sequence
from pathlib import Path

from delex import paths
from delex.corpora.io.prediction_matching import pair_id
from delex.corpora.io.writers import Layout, writer_for
from delex.corpora.pairs import Pair


def write_pairs(pairs: Sequence[Pair], out: Path) -> int:
    """Write each distinct pair with its id, and return how many there are."""
    by_id = {pair_id(pair): pair for pair in pairs}
    rows = [{"id": id_, "claim": pair.claim, "evidence": pair.evidence} for id_, pair in by_id.items()]
    write = writer_for(out.name)
    with paths.staged(out) as draft, draft.open("wb") as stream:
        write(rows, Layout.of(rows, {}), stream)
    return len(rows)
