from pathlib import Path

import pytest

from delex import DelexError
from delex.nli.prompting.prompts import Prompt, read_prompt, split_prompt

CLEAN = 'template = """\n{evidence}\nIs “{claim}” true?\n"""\n\n[answers]\nsupports = "Yes"\n"not enough info" = "Maybe"\n'
READ = Prompt("{evidence}\nIs “{claim}” true?", (("supports", "Yes"), ("not enough info", "Maybe")))


def test_braces_in_a_pair_and_in_the_template_stay_text():
    prompt = Prompt('{claim} | { Evidence } | {{claim}} | {"label": 1} {0}', ())
    filled = prompt.filled(r"a {evidence} \1", "b {claim} {")
    assert filled == r'a {evidence} \1 | b {claim} { | a {evidence} \1 | {"label": 1} {0}'


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-16"),
        (CLEAN.replace("template", "Template").replace("supports", "SUPPORTS"), "utf-8"),
    ],
)
def test_a_file_is_read_alike_however_it_was_saved(write, text, encoding):
    assert read_prompt(write("mine.toml", text, encoding)) == READ


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{evidence}", "{evidense}", "has no {evidence}"),
        ('"Yes"', "Yes", "line 7.*is TOML"),
        ('"Yes"', "true", "one answer in quotes"),
        ('"Yes"', '"Maybe so"', "“Maybe so” starts with the answer “Maybe”"),
        ('"Yes"', '"maybe"', "cannot be told apart"),
        ('supports = "Yes"', "", "two or more labels"),
        ("[answers]", "", "needs a template, and below it the answers"),
        ("[answers]", 'system = "Be brief"\n[answers]', "Keep only the template and the answers"),
        ("true?", "?" * 100_000, "over the limit"),
    ],
    ids=range(9),
)
def test_a_faulty_file_is_refused_with_its_cause(write, old, new, message):
    with pytest.raises(DelexError, match=message):
        read_prompt(write("mine.toml", CLEAN.replace(old, new)))


def test_a_plus_in_a_name_is_a_prompt_only_before_a_file(write):
    file = write("a+b.txt", CLEAN)
    assert split_prompt("org/c++") == ("org/c++", None)
    assert split_prompt(f"org/c+++{file}") == ("org/c++", file)
    assert split_prompt("c+++missing.toml") == ("c++", Path("missing.toml"))
