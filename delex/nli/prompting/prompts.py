"""The prompt that a language model is given, and the small file in which a user writes their own."""

import re
import tomllib
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from delex.corpora.io.sources import Source
from delex.corpora.labels import own_label
from delex.errors import DelexError

MAX_BYTES = 100_000  # of a prompt's file

_SLOT = re.compile(r"\{(\{)?\s*(?P<side>claim|evidence)\s*\}(?(1)\})", re.IGNORECASE)
_EXAMPLE = (
    'A prompt\'s file is TOML: a line such as template = "{evidence} Is it true that {claim}?", then a line '
    '[answers], and then a line for each label, such as supports = "Yes".'
)


@dataclass(frozen=True)
class Prompt:
    """A question about a claim and its evidence, with the answer that stands for each label."""

    template: str
    answers: tuple[tuple[str, str], ...]  # each label with its answer

    def filled(self, claim: str, evidence: str) -> str:
        """The question about one pair. It is filled in one pass, so braces in the pair stay text."""
        texts = {"claim": claim, "evidence": evidence}
        return _SLOT.sub(lambda slot: texts[slot["side"].lower()], self.template)


DEFAULT = Prompt(
    "Evidence: {evidence}\n\nClaim: {claim}\n\n"
    "Based on the evidence above, can we conclude that the claim is true? "
    "Reply with one of these options alone.\n\nOPTIONS:\n- Yes\n- It's impossible to say\n- No\n\nAnswer:",
    (("supports", "Yes"), ("refutes", "No"), ("not enough info", "It's impossible to say")),
)


def split_prompt(name: str) -> tuple[str, Path | None]:
    """Split a name such as `gpt2+mine.toml` into the model's name and its prompt's file, if it has one.

    Only a file that exists or ends in .toml counts, so any other "+" stays a part of the name.
    """
    splits = [
        (name[: plus.start()], Path(name[plus.end() :]).expanduser()) for plus in re.finditer(r"\+", name)
    ]
    files = [split for split in splits if split[1].is_file()]
    files = files or [split for split in reversed(splits) if split[1].suffix.lower() == ".toml"]
    return files[0] if files else (name, None)


def read_prompt(file: Path) -> Prompt:
    """Read and check a prompt's file.

    Raises:
        DelexError: unless it has a template with both texts in it, and distinct answers for two or more labels.
    """
    if file.is_file() and file.stat().st_size > MAX_BYTES:
        raise DelexError(f"{file.name} is over the limit of {MAX_BYTES:,} bytes for a prompt. Shorten it.")
    try:
        with Source(file).text() as text:
            given = tomllib.loads("\n".join(text.read().splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise DelexError(f"Cannot read {file.name}: {error}. {_EXAMPLE}") from error
    fields = {key.lower(): value for key, value in given.items()}
    template, answers = fields.get("template"), fields.get("answers")
    if not isinstance(template, str) or not isinstance(answers, dict):
        raise DelexError(f"{file.name} needs a template, and below it the answers. {_EXAMPLE}")
    if len(given) > 2:
        raise DelexError(f"{file.name} has {', '.join(given)}. Keep only the template and the answers.")
    if missing := {"claim", "evidence"} - {slot["side"].lower() for slot in _SLOT.finditer(template)}:
        raise DelexError(
            f"The template in {file.name} has no {{{min(missing)}}}. Put it where that text goes."
        )
    return Prompt(template.strip(), _checked_answers(answers, file.name))


def _checked_answers(given: dict[str, object], file: str) -> tuple[tuple[str, str], ...]:
    answers = {}
    for key, answer in given.items():
        if not (label := own_label(key)) or not isinstance(answer, str) or not _words(answer):
            raise DelexError(f'In {file}, give “{key}” one answer in quotes, as in supports = "Yes".')
        answers[label] = answer.strip()
    if len(answers) < max(2, len(given)):
        raise DelexError(f"{file} needs answers for two or more labels, all different.")
    for short, long in permutations(answers.values(), 2):
        if _words(long)[: len(_words(short))] == _words(short):
            raise DelexError(
                f"In {file}, the answer “{long}” starts with the answer “{short}”, so the two cannot be told "
                "apart. Reword one of them."
            )
    return tuple(answers.items())


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
