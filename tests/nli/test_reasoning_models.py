"""Served models that think before they answer, and servers that refuse a setting or a pair."""

import hashlib
import json

import pytest

from delex import DelexError, load_model
from delex.corpora.labels import NO_LABEL
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.families.served import renew_models
from delex.nli.prompting import calls
from delex.nli.prompting.prompts import DEFAULT
from delex.nli.prompting.server import CALLS_AT_ONCE
from tests.chat_server import completion

PAIRS = [Pair(f"Claim {n}.", "Evidence.") for n in range(60)]
VLLM = (
    "'max_tokens' or 'max_completion_tokens' is too large: {}. This model's maximum context length is 4096 tokens "
    "and your request has {} input tokens."
)


@pytest.fixture
def rows(write):
    claims = ["Lena Okafor won.", "It rained.", "It snowed.", "It froze."]
    return write(
        "pairs.csv", "claim,evidence,label\n" + "".join(f"{each},So it was.,supports\n" for each in claims)
    )


def room(chat):
    return chat.request.get("max_tokens", chat.request.get("max_completion_tokens", float("inf")))


def labels(model, pairs=PAIRS):
    return [model.labels[place] for place in model.probabilities(pairs, Work()).argmax(1)]


@pytest.mark.parametrize(
    "cut",
    [
        completion("", "length"),
        completion("No, wait. Let me", "length"),
        completion("", completion_tokens=24),
    ],
)
def test_a_model_that_thinks_is_asked_again_with_room(chat, cut):
    chat.respond = lambda question: cut if room(chat) < 500 else "No, wait. Let me reread it.</think>Yes"
    assert set(labels(load_model("api:judge"))) == {"supports"}
    assert len(chat.requests) <= len(PAIRS) + CALLS_AT_ONCE


@pytest.mark.parametrize(
    "refusal",
    [
        lambda request: "max_tokens" in request and "Unsupported parameter: 'max_tokens'.",
        lambda request: request.get("max_tokens", 0) > 4000 and VLLM.format(request["max_tokens"], 50),
        lambda request: request.get("max_tokens") == 24 and "max_tokens or model output limit was reached.",
    ],
    ids=["another name", "a small context", "a cut as an error"],
)
def test_room_is_asked_for_in_a_way_that_the_server_accepts(chat, refusal):
    def respond(question):
        if said := refusal(chat.request):
            return 400, said
        return completion("", "length") if room(chat) < 500 else "Yes"

    chat.respond = respond
    assert set(labels(load_model("api:judge"))) == {"supports"}
    assert len(chat.requests) <= len(PAIRS) + 2 * CALLS_AT_ONCE


def test_a_cut_reply_is_never_cached(chat, delex, rows):
    chat.respond = lambda question: completion("No, wait.", "length") if "rained" in question else "Yes"
    model, words = load_model("api:judge"), ("predict", rows, "--model", "api:judge")
    assert model.predict("It rained.", "B.").label == NO_LABEL
    assert "given a reply that was cut off. The claim is “It rained.”" in delex(*words).err
    chat.respond = lambda question: "Yes"
    assert model.predict("It rained.", "B.").label == "supports"
    chat.requests.clear()
    assert delex(*words).out.count('"prediction": "supports"') == 4 and len(chat.requests) == 1


@pytest.mark.parametrize(
    ("stored", "label", "asked"),
    [
        (["No, wait. Let me", False, []], "supports", 1),
        (["", False, []], "supports", 1),
        (["No", True, []], "refutes", 0),
    ],
)
def test_of_the_replies_that_release_90d4cb5_cached_only_whole_ones_are_used(chat, stored, label, asked):
    settings = {
        "logprobs": ({"logprobs": True, "top_logprobs": 5}, {}),
        "temperature": ({"temperature": 0}, {}),
        "max_tokens": ({"max_tokens": 24}, {"max_completion_tokens": 2048}),
    }
    key = json.dumps([chat.host, "/v1/", "judge", DEFAULT.filled("A.", "B."), settings])
    calls.Command().store.put({hashlib.sha256(key.encode()).hexdigest(): json.dumps(stored).encode()})
    with calls.process_working_for(calls.Command()):
        assert load_model("api:judge").predict("A.", "B.").label == label
    assert len(chat.requests) == asked


def test_the_cache_holds_no_thought_and_no_reasons(chat, delex, rows, home):
    pieces = [{"Okafor": 1}, {"</think>": 1}, {"Yes": 0.75, "No": 0.25}, {", Okafor won.": 1}]
    chat.respond = lambda question: completion("Okafor</think>Yes, Okafor won.", pieces=pieces)
    first, second = (delex("predict", rows, "--model", "api:judge").out for _ in range(2))
    assert first == second and "0.75" in first and len(chat.requests) == 4
    assert not any(b"Okafor" in file.read_bytes() for file in (home / "replies").iterdir())


def test_content_may_be_a_list_of_parts(chat):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "No."}]}
    chat.respond = lambda question: completion([thought, {"type": "text", "text": "Yes"}])
    assert load_model("api:judge").predict("A.", "B.").label == "supports"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion("", "length"), "They were cut off before the answer"),
        ("Certainly!", "They said something else, such as “Certainly!”"),
        ("", "They were empty"),
        ((400, "The prompt is too long."), "Give the server a longer context"),
    ],
)
def test_a_job_stops_with_the_cause_when_no_reply_names_a_label(chat, delex, rows, reply, cause):
    chat.respond = lambda question: reply
    ran = delex("evaluate", rows, "--model", "api:judge")
    assert (ran.code, ran.out) == (2, "") and cause in ran.err


def test_a_job_stops_at_more_than_half_and_early_if_hardly_any_reply_names_a_label(chat):
    def unnamed_below(number):
        return lambda question: "Hmm" if int(question.split("Claim ")[1].split(".")[0]) < number else "Yes"

    chat.respond = unnamed_below(30)
    assert labels(load_model("api:half")).count(NO_LABEL) == 30
    chat.respond = unnamed_below(31)
    with pytest.raises(DelexError, match="Of 60 replies from more, 31 named no label"):
        labels(load_model("api:more"))
    chat.requests.clear()
    chat.respond = lambda question: "Hmm"
    with pytest.raises(DelexError, match="named no label"):
        labels(load_model("api:mute"), [Pair(f"Claim {n}.", "Evidence.") for n in range(200)])
    assert len(chat.requests) < 100


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        ((400, "The prompt triggered the content management policy."), "refused by its content filter"),
        (completion("No", "content_filter"), "refused by its content filter"),
        ((400, VLLM.format(24, 4090)), "refused as too long"),
        ((400, "The request exceeds the available context size."), "refused as too long"),
        ((413, ""), "refused as too long"),
    ],
)
def test_a_refused_pair_is_counted_and_named_and_the_job_goes_on(chat, delex, rows, refusal, said):
    chat.respond = lambda question: refusal if "rained" in question else "Yes"
    ran = delex("evaluate", rows, "--model", "api:judge", "--json")
    (scored,) = json.loads(ran.out)["models"]
    assert (scored["accuracy"], scored["no_label"]) == (0.75, 1)
    assert f"1 pair was {said}. The claim is “It rained.”" in ran.err
    load_model("api:judge").predict("A.", "B.")
    assert [request["max_tokens"] for request in chat.requests] == [24] * 5


def test_a_refused_temperature_is_recorded_even_when_the_replies_come_from_the_cache(chat, delex, rows):
    chat.respond = lambda question: (
        (400, "No 'temperature' but 1") if "temperature" in chat.request else "Yes"
    )
    for _ in range(2):
        renew_models()
        chat.requests.clear()
        (run,) = json.loads(delex("evaluate", rows, "--model", "api:judge", "--json").out)["conditions"][
            "models"
        ]
        assert "refused temperature 0" in run["notes"][0]
    assert not chat.requests


@pytest.mark.parametrize("name", ["api:judge", "api:judge@pseudonyms"])
def test_a_server_s_usage_shows_a_pair_that_it_cut(chat, name):
    chat.respond = lambda question: completion("Yes", prompt_tokens=min(len(question) // 4, 512))
    pairs = [Pair("It rained.", "So it was. " * 400), Pair("It snowed.", "So it was.")]
    assert load_model(name).answer(pairs, Work()).is_cut.tolist() == [True, False]
    chat.respond = lambda question: completion("Yes", prompt_tokens=len(question) // 3)
    assert load_model(name).answer(pairs, Work()).is_cut.tolist() == [False, False]
