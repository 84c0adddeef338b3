"""A report as files: in a folder, or in a zip archive that never touches the disk."""

import hashlib
import io
import json
import zipfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from delex import __version__, paths
from delex.display import conditions, exports, figures
from delex.display.document import Report
from delex.errors import DelexError, refuse_newer, refuse_overwriting
from delex.language.annotation import annotator_fingerprint
from delex.masking.masker import MASKER_VERSION
from delex.nli.names import split_meanings
from delex.progress import Progress, silent, warn
from delex.report import methods, page

FORMAT_VERSION = 2  # the CSV files of version 1 have other headings than its page
INDEX, MANIFEST = "index.html", "manifest.json"


def files_of(report: Report, progress: Progress = silent) -> dict[str, bytes]:
    """The contents of all a report's files, by file name."""
    drawn, failed = _drawings(report, progress)
    texts = {INDEX: page.html(report, drawn, failed), **methods.files(report.methods)}
    provenance = " ".join(conditions.description(report.conditions))
    for table in report.tables:
        texts |= {
            f"{table.stem}.csv": exports.to_csv(
                table.frame, table.title, provenance if table.has_conditions else ""
            ),
            f"{table.stem}.md": exports.to_markdown(table.frame, table.title),
            f"{table.stem}.tex": exports.to_latex(table.frame, table.title),
        }
    files = {name: _encoded(text) for name, text in texts.items()}
    files |= {f"{stem}.pdf": figures.to_pdf(svg) for stem, svg in drawn.items()}
    manifest = {
        "format_version": FORMAT_VERSION,
        **report.record,
        "cautions": report.cautions,
        "main_findings": report.leading,
        "findings": report.findings,
        "left_out": [*report.left_out, *failed.values()],
        "sections": {section.anchor: section.record for section in report.sections if section.record},
        "figures": {figure.stem: figure.title for figure in report.figures if figure.stem in drawn},
        "tables": {table.stem: table.title for table in report.tables},
        "files": {name: _checksum(content) for name, content in sorted(files.items())},
        "versions": {"delex": __version__, "masker": MASKER_VERSION, "annotator": annotator_fingerprint()},
    }
    return files | {MANIFEST: _encoded(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")}


def check_target(folder: Path, inputs: Iterable[object]) -> None:
    """Refuse, before any work, a folder that a report may not replace. `inputs` are the corpora, models and files given."""
    named = [split_meanings(each)[0] for each in inputs if isinstance(each, str | Path)]
    refuse_overwriting(folder, [Path(name).expanduser() for name in named if name])
    _check_replaceable(folder)


def write(report: Report, folder: Path, progress: Progress, already_said: Collection[str]) -> None:
    """Write a report into a folder, and log its cautions and what it left out, apart from those `already_said`."""
    write_files(files_of(report, progress), folder)
    warn(note for note in (*report.cautions, *report.left_out) if note not in already_said)


def _check_replaceable(folder: Path) -> None:
    """Refuse a folder that cannot be written, or that holds anything but an unchanged report, since it is replaced whole."""
    paths.check_writable(folder.resolve(), is_folder=True)
    if not folder.exists():
        return
    written: dict[str, str] = {}
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads((folder / MANIFEST).read_bytes())
        refuse_newer(folder, stored["format_version"], FORMAT_VERSION)
        written = dict(stored["files"])
    if not paths.holds_only(folder, [*written, MANIFEST] if INDEX in written else []):
        raise DelexError(f"{folder} holds something other than a report. Choose a new folder.")
    for file in folder.iterdir():
        if file.name in written and _checksum(file.read_bytes()) != written[file.name]:
            raise DelexError(
                f"{file} was changed after the report was written. Move it, or choose a new folder."
            )


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write a report's files into a folder, whole or not at all."""
    _check_replaceable(folder)
    with paths.staged(folder.resolve()) as draft:
        draft.mkdir()
        for name, content in files.items():
            (draft / name).write_bytes(content)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Pack a report's files into a zip archive that unpacks to one folder."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"report/{name}", content)
    return stream.getvalue()


def _drawings(report: Report, progress: Progress) -> tuple[dict[str, str], dict[str, str]]:
    """Draw the figures, and return by stem the SVG of those that were drawn and the reason for any that failed."""
    drawn, failed = {}, {}
    for done, figure in enumerate(report.figures, 1):
        try:
            drawn[figure.stem] = figures.to_svg(figure.chart)
        except DelexError as error:
            failed[figure.stem] = f"The figure “{figure.title}” is left out. {error}"
        progress("Drawing figures", done, len(report.figures))
    return drawn, failed


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")  # a file's name or a note may hold half a character


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
