"""The `sh` and `python` blocks of the docs run. The `console` ones are long or download, so they are only parsed."""

import re
import shlex

import pytest
from typer.main import get_command

from delex import cli, mask, paths

PAGES = [paths.ROOT / "README.md", *sorted((paths.ROOT / "docs").glob("*.md"))]

# Something that docs/audit.md tells its reader to look for in each command's output.
AUDIT_SHOWS = {
    "bias": "gives the label away?",
    "evaluate": "always supports",
    "errors": "precision",
    "swap": "claim only",
    "probe": "Lena Okafor",
    "report": "label away",
}


def blocks(language):
    found = [
        b for page in PAGES for b in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
    ]
    assert found
    return found


def commands(block):
    return [shlex.split(line, comments=True)[1:] for line in block.splitlines() if line.startswith("delex ")]


def write_pairs(file):
    """The rows that docs/audit.md shows, each retold about other things, so that its name leans to its label."""
    header, *rows = blocks("csv")[0].splitlines()
    things = "cup prize match shop boat house spring summer autumn medal garden month".split()
    retold = [re.sub("race|farm|winter|trams", thing, row) for row in rows for thing in things]
    file.write_text("\n".join([header, *rows, *retold]))


@pytest.mark.parametrize("block", list(filter(commands, blocks("sh"))), ids=lambda block: block[:24])
def test_commands_run(delex, block, tmp_path, monkeypatch, no_corpora, tiny_encoder):
    """A tiny network stands in for a Hugging Face model, and a made-up file for the reader's own."""
    monkeypatch.chdir(tmp_path)
    write_pairs(tmp_path / "pairs.csv")
    if named := re.search(r"hf:[^@\s]+", block):
        block = block.replace(named[0], shlex.quote(f"hf:{tiny_encoder('bert')}"))
    for words in commands(block):
        ran = delex(*words, *["--processes", 1] * ("teaching" in words or "pairs.csv" in words))
        assert ran.code == 0, ran.err
        assert ran.out or (tmp_path / words[words.index("-o") + 1]).exists()
        if "pairs.csv" in words:
            assert AUDIT_SHOWS[words[0]] in ran.out


@pytest.mark.parametrize("words", [c for block in blocks("console") for c in commands(block)], ids=" ".join)
def test_long_commands_parse(words):
    command = get_command(cli.app)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    left_over = command.make_context("delex", words).args
    assert not left_over or left_over[0].startswith("--server.")


def flags_of(command):
    own = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


def test_every_flag_that_the_manual_names_belongs_to_a_command():
    quoted = " ".join(
        text
        for page in PAGES
        for text in re.findall(r"`([^`\n]+)`", page.read_text("utf-8"))
        if text.startswith(("--", "delex "))
    )
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*(?![\w.-])", quoted))
    assert "--min-claims" in named
    assert named - flags_of(get_command(cli.app)) == {"--help"}


@pytest.mark.parametrize("block", blocks("python"), ids=lambda block: block[14:40])
def test_python_examples_run(block):
    assert "assert " in block
    exec(block, {})


@pytest.mark.parametrize("masking", ["oaner", "pseudonyms"])
def test_the_masking_example(masking):
    text = (paths.ROOT / "docs" / "masking.md").read_text("utf-8").partition(f"| Under `{masking}` |")[2]
    (claim, masked_claim), (evidence, masked_evidence) = re.findall(r"^\| (\w.+) \| (.+) \|$", text, re.M)[:2]
    pair = mask(claim, evidence, masking)
    assert (pair.claim.text, pair.evidence.text) == (masked_claim, masked_evidence)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)]+)\)", page.read_text("utf-8")):
        if app_page := re.match(r"http://localhost:8501/(\w*)", link):
            assert (paths.ROOT / "pages" / f"{app_page[1] or 'compare'}.py").exists(), link
        elif not link.startswith("https://"):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], link
