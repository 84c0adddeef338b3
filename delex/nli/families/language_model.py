"""A language model that runs here, encoder-decoder or causal: `lm:NAME[+PROMPT.toml][@MASKING]`.

It writes nothing. A label's probability is the likelihood of its answer, as a share of all the answers'.
"""

import inspect
import re
import threading
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.words import Word
from delex.nli.inputs import Cut, ModelInput
from delex.nli.interface import Answers, Family
from delex.nli.pretrained import hub
from delex.nli.pretrained.pieces import stated_limit
from delex.nli.pretrained.transformer import LoadedNetwork, batches
from delex.nli.prompting.prompted_model import PromptedModel, PromptedName, Question
from delex.progress import Progress

Ids = tuple[int, ...]

_USUAL = 2048  # pieces, for a model that states no limit
_SPARE = 8  # pieces, since a text can grow by a few when occlusion deletes a word
_FEWEST = 16  # pieces that a prompt must leave for the pair
_LONG_WORD = 30  # characters; a longer token, such as a link or text without spaces, may be cut inside
_REPLY = "REPLY"  # stands for the answer in a chat template
_NO_THOUGHT = "<think>\n\n</think>\n\n"
_LEAST = 0.001  # of a model's probability that the answers must hold together, on most pairs
_NO_THINKING = {"enable_thinking": False, "thinking": False}  # under each name that templates have for it
_TODAY = re.compile(r"""strftime_now\(\s*(['"])(.*?)\1\s*\)""")  # how a template asks for the date
_FIXED_DATE = datetime(2025, 1, 1)  # so that an answer is the same on every day


class LanguageNetwork(LoadedNetwork):
    """A network that writes text, with its tokenizer. It serves any number of prompts."""

    def __init__(self, source: str) -> None:
        from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM  # slow to import

        super().__init__(source)
        self.has_encoder, self.pairs_a_second = bool(self.config.is_encoder_decoder), 3.0
        kind: Any = AutoModelForSeq2SeqLM if self.has_encoder else AutoModelForCausalLM
        with hub.loading(source):
            network, report = kind.from_pretrained(
                source, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
            )
        made_for = " ".join(self.config.architectures or ())
        if report["missing_keys"] or re.search("Classification|MaskedLM|QuestionAnswering", made_for):
            raise DelexError(
                f"{source} is not a model that writes text. If it is a classifier, name it as hf:{source}."
            )
        self._network: Any = network.eval().requires_grad_(False).to(self.device)
        positions = getattr(self.config.get_text_config(), "max_position_embeddings", None)
        self.longest = stated_limit(self._tokenizer, positions) or _USUAL
        self.is_chat = bool(self._tokenizer.chat_template)
        self._lock = threading.Lock()  # a fast tokenizer serves one thread at a time
        self._replaced, self._opening = self._answer_opening() if self.is_chat else ("", " ")
        if self.is_chat and not self.has_encoder and self._would_think():
            self._opening += _NO_THOUGHT
        added = self._tokenizer.added_tokens_decoder.values()
        marks = [token.content for token in added if token.special or token.content.startswith("<")]
        self._marks = re.compile("|".join(map(re.escape, marks)) or "(?!)")

    def as_text(self, text: str) -> str:
        """Put a space into each control token of a user's text, such as "</s>", so that it cannot end the prompt."""
        return self._marks.sub(lambda mark: f"{mark[0][0]} {mark[0][1:]}", text)

    def question_ids(self, question: str) -> Ids:
        """The token ids of all that the network reads before its answer."""
        ids = self._ids(self._lead(question).rstrip(" "), special=not self.is_chat)
        return ids[:-1] if not self.has_encoder and ids[-1] == self._tokenizer.eos_token_id else ids

    def answer_ids(self, answer: str) -> Ids:
        """The pieces of an answer, as they are split where it follows a question."""
        if self.has_encoder:
            return self._ids(answer)
        lead = self._lead("Why?")
        before, whole = self._ids(lead.rstrip(" ")), self._ids(lead + answer)
        return whole[len(before) :] if whole[: len(before)] == before else self._ids(answer)

    @torch.no_grad()
    def log_likelihoods(self, questions: Sequence[Ids], answers: Sequence[Ids]) -> Tensor:
        """The log-likelihood of each answer after each question, (questions, answers).

        One pass scores every answer that starts as its own does, so answers of one piece cost nothing more.
        """
        encoded = self._encoded(questions) if self.has_encoder else {}
        passes: dict[Ids, Tensor] = {}
        totals = torch.empty(len(questions), len(answers))
        for place, answer in sorted(enumerate(answers), key=lambda each: -len(each[1])):
            start = next((begun for begun in passes if begun[: len(answer) - 1] == answer[:-1]), answer[:-1])
            if start not in passes:
                logits = self._decoded(encoded, start) if encoded else self._continued(questions, start)
                passes[start] = logits.float().log_softmax(-1).cpu()
            totals[:, place] = passes[start][:, range(len(answer)), list(answer)].sum(1)
        return totals

    def _lead(self, question: str) -> str:
        """The text up to the answer."""
        asked = self._chat(question) if self.is_chat else question
        return asked.removesuffix(self._replaced) + self._opening

    def _answer_opening(self) -> tuple[str, str]:
        """What a chat template writes to ask for a reply, and what stands in its place right before an answer.

        The two differ where it names a channel for the answer, or opens a thought, which is then closed at once.
        """
        if "Why?" not in (asking := self._chat("Why?")):
            raise _bad_template(self.source, "leaves the question out")
        asking = opening = asking.rpartition("Why?")[2]
        with suppress(DelexError):  # a template may leave out the assistant's turn, or refuse it
            shown, reply, _ = self._chat("Why?", _REPLY).rpartition("Why?")[2].rpartition(_REPLY)
            opening = shown if reply and not asking.startswith(shown) else asking
        if thought := re.search(r"<((?:\w+:)?think\w*)>\s*$", opening):
            opening = f"{opening.rstrip()}\n\n</{thought[1]}>\n\n"
        return asking, opening

    def _would_think(self) -> bool:
        """Whether the model opens a thought by itself, though its template was told to turn thinking off."""
        return bool(
            self.log_likelihoods([self.question_ids("Why?")], [self.answer_ids("<think>")]).exp() > 0.5
        )

    def _chat(self, *texts: str) -> str:
        """A question and any reply in the chat template. Without a reply, the template asks for one."""
        turns = [
            {"role": role, "content": text} for role, text in zip(("user", "assistant"), texts, strict=False)
        ]
        try:
            template = _TODAY.sub(
                lambda call: repr(_FIXED_DATE.strftime(call[2])), self._tokenizer.get_chat_template()
            )
            options: dict[str, Any] = _NO_THINKING | {"add_generation_prompt": len(turns) == 1}
            return str(
                self._tokenizer.apply_chat_template(turns, chat_template=template, tokenize=False, **options)
            )
        except Exception as error:  # a template is a program, which can fail in any way
            raise _bad_template(self.source, f"fails with “{error}”") from error

    def _ids(self, text: str, special: bool = False) -> Ids:
        with self._lock:
            return tuple(self._tokenizer.encode(text, add_special_tokens=special))

    def _padded(self, rows: Sequence[Ids]) -> dict[str, Tensor]:
        """Pad rows of token ids into one batch, with its attention mask.

        Padding goes on the right, where it moves no position and no earlier piece can see it.
        """
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor(list(map(len, rows)))[:, None]
        return {"input_ids": ids.to(self.device), "attention_mask": mask.long().to(self.device)}

    def _encoded(self, questions: Sequence[Ids]) -> dict[str, Any]:
        batch = self._padded(questions)
        encoded = self._network.get_encoder()(**batch)
        return {"encoder_outputs": encoded, "attention_mask": batch["attention_mask"]}

    def _decoded(self, encoded: dict[str, Any], start: Ids) -> Tensor:
        """An encoder-decoder's logits, (questions, pieces, vocabulary), for an answer that begins with `start`."""
        settings, mask = self._network.generation_config, encoded["attention_mask"]
        if (first := settings.decoder_start_token_id) is None:
            first = settings.bos_token_id
        opening = [piece for piece in (first, settings.forced_bos_token_id) if piece is not None]
        ids = torch.tensor([[*opening, *start]] * len(mask), device=mask.device)
        logits: Tensor = self._network(**encoded, decoder_input_ids=ids, use_cache=False).logits
        return logits[:, len(opening) - 1 :]

    def _continued(self, questions: Sequence[Ids], start: Ids) -> Tensor:
        """A causal model's logits for an answer that begins with `start`, in the shape that `_decoded` gives.

        Logits are large, so only the last are asked for where it can do that.
        """
        batch, lengths = self._padded([question + start for question in questions]), list(map(len, questions))
        can_skip = "logits_to_keep" in inspect.signature(self._network.forward).parameters
        kept = {"logits_to_keep": max(lengths) - min(lengths) + len(start) + 1} if can_skip else {}
        logits = self._network(**batch, **kept, use_cache=False).logits
        skipped = batch["input_ids"].shape[1] - logits.shape[1]
        ends = (length - skipped for length in lengths)
        return torch.stack([row[end - 1 : end + len(start)] for row, end in zip(logits, ends, strict=True)])


class LanguageModel(PromptedModel):
    """A language model on this machine, under one prompt."""

    def __init__(self, named: PromptedName) -> None:
        self._source = hub.located(named.source)
        self._network = _network(self._source)
        title = "Prompted language model" + (", with its chat template" if self._network.is_chat else "")
        super().__init__(named, "lm", title, self._source, hub.revision_of(self._source))
        self._answers = [self._network.answer_ids(answer) for _, answer in self.prompt.answers]
        self._room = self._network.longest - _SPARE - max(map(len, self._answers))
        if not all(self._answers) or len(set(self._answers)) < len(self._answers):
            raise DelexError(
                f"The tokenizer of {self._source} cannot tell the prompt's answers apart. Reword them."
            )
        if len(self._question(("", ""))) > self._room - _FEWEST:
            raise DelexError(
                f"The prompt leaves no room for a pair, since {self._source} reads only "
                f"{self._network.longest:,} pieces of words. Give a shorter prompt."
            )

    @property
    def pairs_a_second(self) -> float:
        return self._network.pairs_a_second

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        """Return the words of a pair that fit beside the whole prompt.

        The side with more pieces loses its end. The other is cut too, to half of the room, only if it would take
        more than three quarters of the room by itself.
        """
        whole = super().tokenize(pair, masked)
        if self._size(whole) <= self._room:
            return whole
        empty = len(self._question(("", "")))
        room = self._room - empty
        sizes = [self._size(_up_to(whole, other, 0)) - empty for other in (1, 0)]
        longer = int(sizes[1] >= sizes[0])
        fitted = whole
        if min(sizes) > room * 3 // 4:
            alone = self._cut(_up_to(whole, longer, 0), 1 - longer, empty + room // 2)
            fitted = _with_side(whole, 1 - longer, alone.words[1 - longer])
        fitted = self._cut(fitted, longer, self._room)
        cuts = []
        for side, read, words in zip(("claim", "evidence"), fitted.words, whole.words, strict=True):
            if read != words:
                has_part = read != words[: len(read)]
                cuts.append(Cut(side, len(read) - has_part, len(words), has_part=has_part))
        return fitted._replace(cuts=tuple(cuts))

    def _cut(self, given: ModelInput, side: int, most: int) -> ModelInput:
        """Shorten one side of a pair until its question has at most `most` pieces."""
        ends = range(1, max((word.end for word in given.words[side][:most]), default=0) + 1)
        return _up_to(
            given, side, bisect_left(ends, True, key=lambda end: self._size(_up_to(given, side, end)) > most)
        )

    def _size(self, given: ModelInput) -> int:
        return len(self._question(given.texts()))

    def ask(self, questions: Sequence[Question], progress: Progress) -> Answers:
        """Return the probability of each answer for each pair."""
        asked = [self._question(question.texts) for question in questions]
        spare = len(set(asked)) / 2  # how many more pairs may leave the answers almost no probability

        def run(batch: list[Ids]) -> Tensor:
            nonlocal spare
            likelihoods = self._network.log_likelihoods(batch, self._answers)
            spare -= int((likelihoods.exp().sum(1) < _LEAST).sum())
            if spare < 0:
                raise DelexError(
                    f"{self._source} would write something other than the prompt's answers, which together get "
                    f"less than {_LEAST:.1%} of its probability, so their shares would mean nothing. Give a prompt "
                    "with answers that it does write, as in lm:NAME+PROMPT.toml. If it must think first, run it on "
                    "a server, and name it as api:MODEL."
                )
            return likelihoods.softmax(1)

        shares = self._network.predicted(asked, lambda ids: batches(ids, list(map(len, ids))), run, progress)
        return Answers(shares.reshape(len(asked), len(self._answers)), np.zeros(len(asked), bool))

    def _question(self, texts: Texts) -> Ids:
        return self._network.question_ids(self.prompt.filled(*map(self._network.as_text, texts)))


def _bad_template(source: str, fault: str) -> DelexError:
    return DelexError(
        f"Given one question from a user, the chat template of {source} {fault}. Save the model into a folder, mend "
        "or delete the chat template of its tokenizer there, and name that folder. Or choose another model."
    )


def _up_to(given: ModelInput, side: int, end: int) -> ModelInput:
    """A pair with one side read only up to character `end` of its original. Only its first word or a long one is split."""
    words = [word for word in given.words[side] if word.start < end]
    if words and (last := words[-1]).end > end:
        can_split = not last.span and (len(last.text) > _LONG_WORD or len(words) == 1)
        words[-1:] = [last._replace(text=last.text[: end - last.start], end=end)] if can_split else []
    return _with_side(given, side, words)


def _with_side(given: ModelInput, side: int, words: list[Word]) -> ModelInput:
    return given._replace(words=(given.words[0], words) if side else (words, given.words[1]))


_network = lru_cache(maxsize=4)(LanguageNetwork)
_model = lru_cache(maxsize=16)(LanguageModel)

FAMILY = Family(prefix="lm:", from_name=lambda name: _model(PromptedName.of(name)))
