"""The tab that sets the masking paper's tables beside ours, and fills in MedNLI for a user who has it."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from delex.corpora.loading import find_split, how_to_get
from delex.display.text import plain
from delex.guides.results.tabs import stored
from delex.guides.results.wording import ROW_HEADING, our_columns
from delex.shipped.figures import read_figures
from delex.shipped.scores import Cell, Results, mednli_records
from delex.shipped.wording import PageBlock
from delex.ui import waiting
from delex.ui.state import visit
from delex.ui.state.open_corpus import open_public

_MEDNLI = Cell("da", "mnli", "mednli:test")
_KEPT = "mednli"  # where a visit keeps the scores on the user's own copy of MedNLI


def show(parts: Mapping[str, Sequence[PageBlock]]) -> None:
    """Draw the paper's Tables 2 to 4 with our figures in them, and the checks on those figures."""
    own = Results(visit.current().extras.get(_KEPT, []))
    stored.show(_with_mednli(block, own) if own else block for block in parts["paper"])
    if not own and not Results(read_figures("scores")).has(_MEDNLI.test):
        if not find_split(_MEDNLI.test):
            st.caption(plain(how_to_get(_MEDNLI.test)))
        elif st.button(waiting.with_time("Fill in MedNLI", open_public(_MEDNLI.test).reading_time())):
            visit.current().extras[_KEPT] = open_public(_MEDNLI.test).result(
                "records", mednli_records, shared=True
            )
            st.rerun()
    stored.show(parts["checks"])


def _with_mednli(block: PageBlock, own: Results) -> PageBlock:
    """A copy of a block with the user's scores in MedNLI's row, or the block itself if it has no such row."""
    table = pd.DataFrame(block.get("data", {}))
    if str(_MEDNLI) not in list(table.get(ROW_HEADING, ())):
        return block
    for column, cell in our_columns(own, _MEDNLI, "oaner").items():
        table.loc[table[ROW_HEADING] == str(_MEDNLI), column] = cell
    return PageBlock(kind=block["kind"], text=block["text"], data=table.to_dict("list"))
