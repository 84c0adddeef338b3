"""A language model behind an OpenAI-compatible server: `api:MODEL[+PROMPT.toml][@MASKING]`."""

import json
import os
import threading
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from delex.corpora.labels import NO_LABEL
from delex.errors import DelexError
from delex.nli.interface import Answers, Family
from delex.nli.prompting import calls
from delex.nli.prompting.prompted_model import PromptedModel, PromptedName, Question
from delex.nli.prompting.replies import Reply, read_reply, reduced
from delex.nli.prompting.server import ADDRESS, CALLS_AT_ONCE, KEY, Server
from delex.progress import Progress

_ENOUGH = 10  # replies, to say that most name no label; fewer do only if none of three or more names one
_FIRST = 20  # calls, after which a step ends early if hardly any reply names a label
_CAUSES = {
    "filtered": "were stopped by the server's content filter. Use another server, or relax its filter.",
    "too long": "were refused, since the pair is too long. Give the server a longer context, or shorten the pairs.",
    "cut": "were cut off before the answer, though they were given more room. Turn the model's thinking down or "
    "off on the server, or give the server a longer context.",
    "empty": "were empty. Check the server's log, and the model's chat template there.",
}


class ServedModel(PromptedModel):
    """A model on a server, under one prompt. Beside the labels, it has an output for a reply that names none."""

    def __init__(self, named: PromptedName, server: Server) -> None:
        super().__init__(named, "api", "Served language model", f"{named.source} at {server.host}")
        self.identity = replace(self.identity, host=server.host)
        self.outputs[NO_LABEL] = NO_LABEL
        self._model, self._server = named.source, server
        self._cautions = set[str]()  # on its replies so far. Renamed copies share them

    @property
    def pairs_a_second(self) -> float:
        """A guess of a second for each call, which makes pages start on a small sample."""
        return CALLS_AT_ONCE

    @property
    def warning(self) -> str:
        return " ".join([super().warning, *sorted(self._cautions)]).strip()

    def ask(self, questions: Sequence[Question], progress: Progress) -> Answers:
        """Return the answers to these questions. Only those that have not been answered before are sent."""
        caller, job = calls.current(), calls.current_job()
        texts = [self.prompt.filled(*question.texts) for question in questions]
        digests = [self._server.digest(self._model, text) for text in texts]
        stored = {digest: Reply(*json.loads(packed)) for digest, packed in caller.store.get(digests).items()}
        replies = {digest: reply for digest, reply in stored.items() if self._is_final(reply)}
        held = job.held if caller.held is None else caller.held
        replies |= {digest: held[digest] for digest in digests if digest in held}
        missing = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in replies}
        job.announce(self._server.host, digests, missing)
        replies |= self._call(missing, held, progress, may_stop=len(missing) > 2 * len(replies))

        readings = {digest: read_reply(reply, self.prompt) for digest, reply in replies.items()}
        claims = {digest: question.claim for digest, question in zip(digests, questions, strict=True)}
        outcomes = {}
        for digest, reply in replies.items():
            mishap = _mishap(reply)
            outcomes[digest] = calls.CallOutcome(
                bool(readings[digest]), mishap, claims[digest] if mishap else ""
            )
        caller.count(self._model, outcomes)
        of_job = job.causes[self._model, self.prompt]
        of_job |= {digest: None if readings[digest] else _cause(reply) for digest, reply in replies.items()}
        self._require_labels(of_job.values(), has_all=replies.keys() >= missing.keys())
        if any(reading and reading.is_certain for reading in readings.values()):
            self._cautions.add(
                f"{self._server.host} gave replies from {self._model} without log-probabilities for the answers, so "
                "those verdicts count as certain."
            )
        if any(reply.is_sampled for reply in replies.values()):
            self._cautions.add(
                f"{self._server.host} refused temperature 0 for {self._model}, so its replies were sampled, and "
                "asking again may give others."
            )
        rows = (parsed.probabilities if parsed else {NO_LABEL: 1.0} for parsed in map(readings.get, digests))
        return Answers(
            np.array([[row.get(output, 0) for output in self.outputs] for row in rows], np.float32),
            np.array([replies[digest].read_in_part for digest in digests]),
        )

    def _is_final(self, reply: Reply) -> bool:
        """Whether a reply is worth caching: a whole one, to the whole question, that names a label."""
        return not reply.read_in_part and bool(read_reply(reply, self.prompt))

    def _require_labels(self, causes: Collection[str | None], has_all: bool) -> None:
        """Stop the job if most of its replies name no label, with the commonest of their `causes`."""
        counts = Counter(filter(None, causes))
        is_most = counts.total() > len(causes) / 2 and len(causes) >= _ENOUGH
        if is_most or counts.total() == len(causes) >= 3 or not has_all:
            kinds = Counter(cause if cause in _CAUSES else "" for cause in counts.elements())
            kind, count = kinds.most_common(1)[0]
            example = next((cause for cause, _ in counts.most_common() if cause not in _CAUSES), "")
            answers = ", ".join(f"“{answer}”" for _, answer in self.prompt.answers)
            cause = _CAUSES.get(kind) or (
                f"said something else, such as {example}. The prompt expects one of {answers}. Give a prompt with "
                f"the model's own answers, as in api:{self._model}+PROMPT.toml, or use another model."
            )
            raise calls.NoLabelsError(
                f"Of {len(causes):,} replies from {self._model}, {counts.total():,} named no label, so any figure "
                f"would mislead. {'They' if count == counts.total() else f'Of those, {count:,}'} {cause}"
            )

    def _call(
        self, questions: Mapping[str, str], held: calls.Held, progress: Progress, may_stop: bool
    ) -> dict[str, Reply]:
        """Send the questions to the server, and return the replies by digest.

        Each reply is cached as it comes, or else `held`. No further call is started after a failure or an
        interruption, or, if it `may_stop`, once the first replies name hardly any label.
        """
        replies, store, must_stop = dict[str, Reply](), calls.current().store, threading.Event()

        def call(digest: str) -> Reply | None:
            if must_stop.is_set():
                return None
            try:
                reply = self._server.reply(self._model, questions[digest])
                replies[digest] = reply = reduced(reply, self.prompt)
                if self._is_final(reply):
                    store.put({digest: json.dumps(reply).encode()})
                else:
                    held[digest] = reply
            except DelexError:
                must_stop.set()
                raise
            return reply

        pool, named = ThreadPoolExecutor(CALLS_AT_ONCE), 0
        try:
            futures = [pool.submit(call, digest) for digest in sorted(questions)]  # which shuffles them
            for done, future in enumerate(as_completed(futures), 1):
                named += bool((reply := future.result()) and read_reply(reply, self.prompt))
                if done == _FIRST and named <= _FIRST // 10 and may_stop:
                    must_stop.set()
                if not must_stop.is_set():
                    progress(f"Calling {self._server.host}", done, len(questions))
        finally:
            pool.shutdown(cancel_futures=True)
        return replies


def _cause(reply: Reply) -> str:
    """Why a reply names no label: a key of `_CAUSES`, or else its own words in quotation marks."""
    words = " ".join(reply.text.split())
    return reply.refusal or ("cut" if not reply.is_whole else f"“{words[:80]}”" if words else "empty")


def _mishap(reply: Reply) -> str:
    """What a user must be told of the pair that got this reply, or "" if there is nothing."""
    if reply.refusal:
        return "refused by its content filter" if reply.refusal == "filtered" else "refused as too long"
    if not reply.is_whole:
        return "given a reply that was cut off"
    return "read only in part, by its count of tokens" if reply.read_in_part else ""


def _load(name: str) -> ServedModel:
    server = _server(*(os.environ.get(variable, "").strip() for variable in (ADDRESS, KEY)))
    return _model(PromptedName.of(name), server)


_server = cache(Server)
_model = lru_cache(maxsize=16)(ServedModel)

renew_models = _model.cache_clear  # results are cached by model, so a new one has none

FAMILY = Family(prefix="api:", from_name=_load)
