"""The result of a study that edits pairs, in the form that its page, command, function and report section display."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from delex.corpora.io.writers import json_text
from delex.display.conditions import cautions, description
from delex.progress import warn
from delex.scoring.conditions import Conditions
from delex.terminal.messages import say


class StudyResult(NamedTuple):
    """A study's result in words, as a table and as JSON."""

    answer: str  # the one sentence that leads it
    findings: Sequence[str]  # paragraphs with the figures behind the answer
    notes: Sequence[str]  # what was tested, and what was left out
    title: str  # of the table
    table: pd.DataFrame
    record: dict[str, Any]
    conditions: Conditions

    def print(self, as_json: bool) -> None:
        """Print it as a command does, with its cautions on standard error."""
        warn(cautions(self.conditions))
        if as_json:
            print(json_text(self.record))
            return
        say(self.answer)
        if len(self.table):
            say("", self.title)
            print(self.table.to_string(index=False))
        say("", *self.findings, "", *self.notes, " ".join(description(self.conditions)))
