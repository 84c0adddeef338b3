"""The report's section that counts the codes which the user gave to cases."""

from delex.analysis.errors.codebook import Codebook
from delex.render import codes
from delex.render.text import counted
from delex.report.document import Section, Table


def section(codebook: Codebook) -> Section:
    findings, tables = [], []
    for number, (title, cases) in enumerate(codes.by_comparison(codebook.cases).items(), 1):
        findings.append(f"{title}. {codes.headline(cases)}")
        tables.append(
            Table(f"codes-{number}", f"Codes of {counted(len(cases), 'case')}. {title}", codes.table(cases))
        )
    every = counted(len(codebook.cases), "coded case")
    tables.append(Table("coded-cases", every, codes.cases_table(codebook.cases), is_on_page=False))
    note = (
        "These codes were confirmed or chosen on the Errors page. A suggestion that nobody confirmed is not counted. "
        "The shares hold for the other cases only if the coded ones are a fair sample of them."
    )
    return Section("Coded cases", findings, [note], tables, record={"cases": len(codebook.cases)})
