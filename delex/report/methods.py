"""A report's methods paragraph and its references, as plain text and as LaTeX."""

from collections.abc import Sequence

from delex.display.document import Step
from delex.display.latex import latex_text
from delex.display.references import Reference


def cited(steps: Sequence[Step]) -> list[Reference]:
    return sorted({work for step in steps for work in step.cites})


def paragraph(steps: Sequence[Step]) -> str:
    """The methods paragraph as plain text, with each citation as authors and year."""
    return " ".join(
        f"{text} ({'; '.join(work.in_text for work in cites)})." if cites else f"{text}."
        for text, cites in steps
    )


def files(steps: Sequence[Step]) -> dict[str, str]:
    """The files of the methods paragraph and its references, by name.

    The LaTeX cites the keys of references.bib, and needs no package.
    """
    works = cited(steps)
    latex = (
        latex_text(text) + (rf"~\cite{{{','.join(work.key for work in cites)}}}." if cites else ".")
        for text, cites in steps
    )
    return {
        "methods.txt": "\n\n".join([paragraph(steps), *(work.in_full for work in works)]) + "\n",
        "methods.tex": "\n".join(latex) + "\n",
        "references.bib": "\n".join(work.bibtex for work in works),
    }
