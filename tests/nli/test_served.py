import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
import zlib

import numpy as np
import openai
import pytest

from delex import DelexError, explain, load_model
from delex.corpora.label_alignment import align
from delex.corpora.labels import NO_LABEL
from delex.corpora.loading import load_corpus
from delex.corpora.metrics import scores_of
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.prompting import calls, server
from delex.studies.errors.cause_finder import find_causes
from tests.chat_server import KEY, running

ROWS = [
    ("Lena Okafor won.", "Lena Okafor won the race.", "supports"),
    ("Lena Okafor lost.", "Lena Okafor won the cup.", "refutes"),
    ("Peter Novak sang.", "Peter Novak sang a song.", "supports"),
    ("Peter Novak swam.", "Peter Novak ran home.", "not enough info"),
]
PAIRS = [Pair(f"Claim {n}.", "Evidence.") for n in range(12)]


@pytest.fixture
def pairs(write):
    return write("pairs.csv", "\n".join(["claim,evidence,label", *map(",".join, ROWS)]))


def fickle(question):
    """Any answer, or none, by a checksum of the question."""
    return ["Yes", "No", "It's impossible to say", "Hmm"][zlib.crc32(question.encode()) % 4]


def announced(ran):
    return [int(n.replace(",", "")) for n in re.findall(r"makes (?:up to )?([\d,]+) calls? to", ran.err)]


def test_log_probabilities_are_used_where_they_are_given(chat):
    chat.respond = lambda question: {"No": 0.5, "Yes": 0.2, "It": 0.1, "The": 0.2}
    model = load_model("api:org/judge:7b")
    expected = {"supports": 0.25, "refutes": 0.625, "not enough info": 0.125, NO_LABEL: 0}
    assert model.predict("A {evidence}.", "B.").probabilities == pytest.approx(expected)
    (request,) = chat.requests
    assert (request["model"], request["key"], request["temperature"]) == ("org/judge:7b", f"Bearer {KEY}", 0)
    assert chat.questions == [model.identity.prompt.filled("A {evidence}.", "B.")]
    assert not model.warning


def test_a_server_that_refuses_log_probabilities_is_asked_without(chat):
    chat.respond = lambda question: (
        (400, "Logprobs is not enabled") if "logprobs" in chat.requests[-1] else "No"
    )
    model = load_model("api:judge")
    assert [model.predict(claim, "B.").probabilities["refutes"] for claim in "AC"] == [1, 1]
    assert len(chat.requests) == 3
    assert "count as certain" in model.warning


@pytest.mark.parametrize("empty", ["", None, b'{"choices": []}', "I cannot help with that."])
def test_an_answer_with_no_label_is_counted_and_never_right(chat, delex, pairs, write, empty):
    chat.respond = lambda question: "Yes" if "won." in question.split("Claim:")[1] else empty
    ran = delex("evaluate", pairs, "--model", "api:judge", "--json")
    (scored,) = json.loads(ran.out)["models"]
    assert (scored["accuracy"], scored["no_label"]) == (0.25, 3)
    assert "named no label in 3 of its 4 answers" in ran.err and "count as certain" in ran.err
    printed = delex("predict", pairs, "--model", "api:judge").out
    assert [json.loads(line)["prediction"] for line in printed.splitlines()] == ["supports", *[NO_LABEL] * 3]
    (again,) = json.loads(delex("evaluate", pairs, "--model", write("p.jsonl", printed), "--json").out)[
        "models"
    ]
    assert (again["accuracy"], again["no_label"]) == (0.25, 3)


@pytest.mark.parametrize(
    "gold",
    [
        ("supports", "refutes"),
        ("entailment", "non-entailment"),
        ("agree", "disagree", "discuss", "unrelated"),
    ],
)
def test_no_label_is_no_gold_label_under_any_alignment(gold):
    named = {label: label for label in ("supports", "refutes", "not enough info")}
    alignment = align(named | {NO_LABEL: NO_LABEL}, gold)
    decisions = alignment.decide(np.eye(4, dtype=np.float32))
    assert alignment.labels[decisions.predicted[3]] == NO_LABEL
    assert alignment.scored_labels == align(named, gold).scored_labels
    assert (decisions.predicted[:3] == align(named, gold).decide(np.eye(3, dtype=np.float32)).predicted).all()


def test_no_label_earns_no_quarter_point_of_the_fnc_score():
    assert scores_of(["agree", "unrelated"], [NO_LABEL, NO_LABEL])["fnc_score"] == 0


def test_no_label_is_no_flip_and_no_importance(chat, delex, pairs):
    chat.respond = lambda question: "Yes" if "Wei" not in question else "No" if "won" in question else "Hmm"
    ran = delex("swap", pairs, "--model", "api:judge", "--name", "Wei Zhang", "--json")
    found = json.loads(ran.out)
    assert [(row["swaps"], row["rate"]) for row in found["rows"]] == [(2, 1), (2, 1)]
    assert found["conditions"]["models"][0]["no_label"] == 4
    chat.respond = lambda question: "Hmm" if "red" not in question else "Yes" if "car" in question else "No"
    found = explain("api:judge", "red car", "here")
    assert found.tokens["score"].tolist() == [0, 1, 0]
    assert "top=['car']" in repr(found)


def test_no_label_is_no_effect_of_a_term(chat, delex):
    chat.respond = lambda question: "Hmm" if " not " in question and len(question) % 2 else "No"
    ran = delex("probe", "teaching", "--model", "api:judge", "--term", "not", "--json", "--processes", 1)
    found = json.loads(ran.out)
    assert found["rows"][0]["effect"]["value"] == 0
    assert found["conditions"]["models"][0]["no_label"] > 0


def test_the_search_for_causes_is_announced_once_and_stays_within_its_bound(chat, monkeypatch):
    chat.respond, heard = fickle, []
    monkeypatch.setattr(calls.current(), "announce", heard.append)
    find_causes(
        [load_model("api:judge"), load_model("api:judge@oaner")], load_corpus("teaching").sample(40), Work()
    )
    scoring, search = heard
    assert scoring.number == 80 < len(chat.requests) <= 80 + search.number


def test_calls_are_announced_first_and_a_rerun_repeats_none(chat, delex, pairs, home):
    chat.respond = lambda question: (500, "Down") if "swam" in question else "Yes"
    first = delex("predict", pairs, "--model", "api:judge")
    assert (first.code, first.out) == (2, "")
    assert first.err.index(f"makes 4 calls to {chat.host}") < first.err.index(
        "refused with status 500 (Down)"
    )
    chat.respond = lambda question: "Yes"
    chat.requests.clear()
    assert announced(delex("predict", pairs, "--model", "api:judge")) == [1]
    assert announced(delex("evaluate", pairs, "--model", "api:judge")) == []
    assert len(chat.requests) == 1
    assert announced(delex("predict", pairs, "--model", "api:other")) == [4]
    kept = b"".join(file.read_bytes() for file in (home / "replies").iterdir())
    assert b"Yes" in kept and b"Okafor" not in kept and KEY.encode() not in kept


@pytest.mark.parametrize(
    "command",
    [
        "explain --model api:judge",
        "importance --model api:judge",
        "evaluate --model api:judge --model api:judge@pseudonyms",
        "swap --model api:judge --model api:judge@pseudonyms",
    ],
)
def test_a_job_of_many_steps_is_announced_once_with_an_upper_bound(chat, delex, pairs, command):
    chat.respond = fickle
    ran = delex(*command.split(), pairs)
    assert ran.code == 0, ran.err
    (most,) = announced(ran)
    assert len(ROWS) < len(chat.requests) <= most
    assert len(set(chat.questions)) == len(chat.requests)


def test_a_report_announces_every_call_and_holds_no_key(chat, delex, tmp_path):
    chat.respond, out = fickle, tmp_path / "report"
    models = "--model", "api:judge", "--model", "api:judge@pseudonyms"
    ran = delex("report", "teaching", "--rows", 16, *models, "--term", "is", "-o", out, "--processes", 1)
    assert ran.code == 0, ran.err
    assert len(announced(ran)) < 8 and len(chat.requests) <= sum(announced(ran))
    assert "Of all the replies from judge" in ran.err
    methods = (out / "methods.txt").read_text("utf-8")
    assert f"judge at {chat.host}" in methods and "Its prompt was" in methods and "named no label" in methods
    assert not any(KEY.encode() in file.read_bytes() for file in out.iterdir())


def test_a_report_gives_its_rough_total_before_its_first_step(chat, delex, tmp_path):
    chat.respond = fickle
    models = "--model", "api:judge", "--model", "api:judge@pseudonyms"
    words = "--rows", 100, *models, "--term", "not", "-o", tmp_path / "report", "--processes", 1
    said = delex("report", "teaching", *words).err
    total = re.search(rf"roughly ([\d,]+) calls to {re.escape(chat.host)}", said)
    assert total.start() < said.index("This step makes")
    assert 0.5 < len(chat.requests) / int(total[1].replace(",", "")) < 1.5


def test_a_bounded_number_run_at_once(chat):
    together, under_way, most = threading.Barrier(server.CALLS_AT_ONCE, timeout=30), set(), []

    def respond(question):
        under_way.add(question)
        together.wait()
        time.sleep(0.05)
        most.append(len(under_way))
        under_way.discard(question)
        return "Yes"

    chat.respond = respond
    load_model("api:judge").answer(PAIRS, Work())
    assert max(most) == server.CALLS_AT_ONCE


def test_the_client_tries_again_after_429(chat):
    chat.respond = lambda question: (429, "Slow down") if len(chat.requests) < 3 else "Yes"
    assert load_model("api:judge").predict("A.", "B.").label == "supports"
    assert len(chat.requests) == 3


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((429, f"Slow down, {KEY}"), "status 429 .* check your quota"),
        ((401, f"Wrong key {KEY[:12]}***"), "status 401. Check OPENAI_API_KEY"),
        ((404, "No such model"), "No such model.*Check the model's name"),
        (b"<html>", "something other than a model's reply"),
        (b"{}", "something other than a model's reply"),
        ("stall", "did not answer within 0.2 seconds"),
    ],
)
def test_a_fault_stops_the_job_with_its_remedy_and_without_the_key(chat, monkeypatch, fault, message):
    monkeypatch.setattr(server, "RETRIES", 0)
    if fault == "stall":
        monkeypatch.setattr(server, "TIMEOUT", 0.2)
    chat.respond = lambda question: chat.closing.wait() if fault == "stall" else fault
    with pytest.raises(DelexError, match=message) as raised:
        load_model("api:judge").answer(PAIRS, Work())
    assert KEY[:12] not in str(raised.value) and raised.value.__context__ is None
    assert len(chat.requests) <= server.CALLS_AT_ONCE


def test_the_settings_are_checked_as_the_model_is_named(chat, monkeypatch):
    monkeypatch.setenv(server.ADDRESS, f"http://me:secret@{chat.host}/v1?key=secret")
    assert "secret" not in repr(load_model("api:judge").identity)
    monkeypatch.setenv(server.ADDRESS, f"{chat.host}/v1")
    with pytest.raises(DelexError, match="is not an address"):
        load_model("api:judge")
    monkeypatch.delenv(server.ADDRESS)
    with monkeypatch.context() as patched, pytest.raises(DelexError, match="Set OPENAI_BASE_URL"):
        patched.setattr(openai, "OpenAI", lambda **_: pytest.fail("A key alone made a client."))
        load_model("api:judge")
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(DelexError, match=r"pip install"):
        load_model("api:judge")
    assert not chat.requests


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("setting", ["HTTP_PROXY", "ALL_PROXY"])
def test_a_call_to_this_machine_passes_no_proxy(chat, monkeypatch, host, setting):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(server.ADDRESS, f"http://{host}:{chat.server_port}/v1")
    with running() as proxy:
        monkeypatch.setenv(setting, f"http://{proxy.host}")
        assert load_model("api:judge").predict("A.", "B.").label == "supports"
    assert (len(chat.requests), proxy.requests) == (1, [])


@pytest.fixture
def real_server(chat, monkeypatch, tmp_path):
    """`transformers serve` on loopback. Yields the name of its model."""
    from huggingface_hub import snapshot_download

    pytest.importorskip("fastapi", reason="`transformers serve` needs fastapi")
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    try:
        folder = snapshot_download(name, allow_patterns=["*.json", "model.safetensors", "merges.txt"])
    except Exception as error:
        pytest.skip(f"{name} cannot be fetched ({type(error).__name__})")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv(server.ADDRESS, f"http://127.0.0.1:{port}/v1")
    command = f"-m transformers.cli.transformers serve --host 127.0.0.1 --port {port} --dtype float32"
    log = tmp_path / "server.log"
    with (
        log.open("w") as out,
        subprocess.Popen([sys.executable, *command.split()], stdout=out, stderr=out) as process,
    ):
        try:
            for _ in range(3000):
                assert process.poll() is None, log.read_text()
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.2)
            yield folder
        finally:
            process.kill()


def test_a_real_server_without_log_probabilities(real_server, write):
    question = "Answer Yes or No. {evidence} Is it true that {claim}?"
    prompt = write("short.toml", f'template = "{question}"\n[answers]\nsupports = "Yes"\nrefutes = "No"')
    model = load_model(f"api:{real_server}+{prompt}")
    pair = "Paris is in France", "Paris is the capital of France."
    asked = [{"role": "user", "content": model.identity.prompt.filled(*pair)}]
    with openai.OpenAI(http_client=openai.DefaultHttpxClient(trust_env=False)) as client:
        reply = client.chat.completions.create(model=real_server, messages=asked, temperature=0, max_tokens=1)
    label = {"Yes": "supports", "No": "refutes"}[reply.choices[0].message.content]
    assert model.predict(*pair).probabilities[label] == 1
    assert "count as certain" in model.warning
