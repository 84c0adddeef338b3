"""The blocks of a result: sections of sentences, tables, figures and cases. A report lists them. All text here is plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from delex.display.charts import Chart
from delex.display.references import Reference
from delex.scoring.conditions import Conditions
from delex.statistics import Estimate

_LEADING = 3  # findings


class Table(NamedTuple):
    """A table, and the stem of its files' names. Its title is a caption of one or two sentences.

    Put the columns that matter most first: LaTeX leaves out the last ones if they do not fit.
    """

    stem: str
    title: str
    frame: pd.DataFrame
    is_on_page: bool = True  # or else the page only links to its files
    has_conditions: bool = True  # whether its CSV file repeats the scores' conditions


class Figure(NamedTuple):
    """A chart, and the stem of its file's name."""

    stem: str
    title: str
    chart: Chart
    frame: pd.DataFrame | None = None  # its figures, where no table on the page has them


class PairCard(NamedTuple):
    """One pair, as a report shows it. `html` comes from a function that has escaped the pair's text."""

    html: str
    remarks: Sequence[tuple[str, str]] = ()  # a user's own words, each with its heading


class PairCards(NamedTuple):
    """Pairs under a heading."""

    heading: str
    cards: Sequence[PairCard]


class Step(NamedTuple):
    """A sentence of the methods paragraph, without its full stop, and the works that it cites."""

    text: str
    cites: Sequence[Reference] = ()


class Effect(NamedTuple):
    """A measured difference in one sentence that stands alone. The largest of them lead a report."""

    sentence: str
    difference: Estimate  # between two shares or probabilities, so that those of all sections can be ranked
    figure: str = ""  # the stem of the figure that shows it

    @property
    def size(self) -> float:
        """The least size that its interval allows, which is 0 if chance could explain it."""
        ends = self.difference.low or 0, self.difference.high or 0
        return 0 if self.difference.could_be_zero else min(map(abs, ends))


@dataclass(frozen=True)
class Section:
    """A section of a report, which answers one question. A section that could not be computed has only `left_out`."""

    title: str
    findings: Sequence[str] = ()
    notes: Sequence[str] = ()  # how to read the section, and what it cannot tell
    blocks: Sequence[Table | Figure | PairCards] = ()
    methods: Sequence[Step] = ()
    left_out: Sequence[str] = ()  # what is missing, and why
    record: Mapping[str, Any] = field(default_factory=dict)  # its samples and settings, for the manifest
    effects: Sequence[Effect] = ()  # of these, its largest may lead the report

    @property
    def anchor(self) -> str:
        return "-".join(self.title.lower().split())


@dataclass(frozen=True)
class Report:
    """An audit of one or two models on a corpus."""

    title: str
    subtitle: str
    cautions: Sequence[str]  # what a reader must know before any finding
    sections: Sequence[Section]
    record: Mapping[str, Any]  # what it was computed from, for the manifest
    conditions: Conditions  # of its scores, which every table repeats

    @property
    def findings(self) -> list[str]:
        return [finding for section in self.sections for finding in section.findings]

    @property
    def largest(self) -> list[Effect]:
        """Each section's largest effect that chance cannot explain, the largest first."""
        own = (max(each.effects, key=lambda effect: effect.size) for each in self.sections if each.effects)
        return sorted((effect for effect in own if effect.size), key=lambda effect: -effect.size)

    @property
    def leading(self) -> list[str]:
        """The three findings that lead the report: its largest effects, and where those are too few, its first findings."""
        return list(dict.fromkeys([*(effect.sentence for effect in self.largest), *self.findings]))[:_LEADING]

    @property
    def leading_figure(self) -> Figure | None:
        """The figure of the largest leading effect that has one, or else the first figure."""
        by_stem = {figure.stem: figure for figure in self.figures}
        stems = [*(effect.figure for effect in self.largest[:_LEADING]), *by_stem]
        return next((by_stem[stem] for stem in stems if stem in by_stem), None)

    @property
    def left_out(self) -> list[str]:
        return [reason for section in self.sections for reason in section.left_out]

    @property
    def figures(self) -> list[Figure]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Figure)]

    @property
    def tables(self) -> list[Table]:
        """All the report's tables, including those that hold the figures' data."""
        blocks = (block for section in self.sections for block in section.blocks)
        return [
            block if isinstance(block, Table) else Table(block.stem, block.title, block.frame)
            for block in blocks
            if not isinstance(block, PairCards) and block.frame is not None
        ]

    @property
    def methods(self) -> list[Step]:
        return [step for section in self.sections for step in section.methods]
