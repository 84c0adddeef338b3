import math

import pytest

from delex.nli.prompting.prompts import DEFAULT, Prompt
from delex.nli.prompting.replies import Reply, read_reply, reduced

PROMPT = Prompt("", (("supports", "Yes"), ("refutes", "No"), ("neutral", "Not sure, sorry")))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Yes", "supports"),
        (" **no.**\r\n", "refutes"),
        ("No, the evidence says otherwise.", "refutes"),
        ("Yes, no doubt.", "supports"),
        ("- Not sure, sorry", "neutral"),
        ("The answer is: “Yes”", "supports"),
        ('{"answer": "No"}', "refutes"),
        ("REFUTES", "refutes"),
        ("<think>\nNo.\n</think>\nYes", "supports"),
        ("It says 1990.\nAnswer: No", "refutes"),
        ("", None),
        ("Yesterday it was.", None),
        ("No evidence is given.", None),
        ("No-one can tell.", None),
        ("There is no.", None),
        ("The answer is not yes.", None),
        ("Yes, no or not sure, sorry", None),
        ("Yes/No", None),
        ("- Yes\n- No", None),
        ("<think>\nYes.", None),
        ("No, wait. Let me reread it.</think>Yes", "supports"),
        ("No, wait.</think>", None),
        ("[THINK]No.[/THINK]Yes", "supports"),
        (
            "<|channel|>analysis<|message|>\nNo.<|end|><|start|>assistant<|channel|>final<|message|>Yes",
            "supports",
        ),
    ],
)
def test_a_reply_names_one_label_or_none(text, label):
    reading = read_reply(Reply(text), PROMPT)
    assert reading == (label and ({label: 1}, True))


@pytest.mark.parametrize(
    "text", ["Let us see.\nNo", "No, wait. Let me", "OPTIONS:\n- Yes\n- It's impossible"]
)
def test_a_reply_that_was_cut_off_names_none(text):
    assert read_reply(Reply(text, is_whole=False), DEFAULT) is None


@pytest.mark.parametrize("text", ["It is impossible to say.", "It’s impossible to say", "Impossible to say"])
def test_an_answer_may_be_spelt_out(text):
    assert read_reply(Reply(text), DEFAULT).probabilities == {"not enough info": 1}


THOUGHT = [("No", {"No": -0.1, "Yes": -3}), (",", {}), ("Ġwait", {}), (".", {})]
ANSWER = [("ĠNo", {"ĠNo": math.log(0.6), "ĠYes": math.log(0.2), "▁Yes": math.log(0.2)})]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("No", ANSWER),
        ("No", [*THOUGHT, *ANSWER]),
        ("No, wait.</think>\nNo", [*THOUGHT, ("</think>", {}), ("Ċ", {}), *ANSWER]),
        ("\n\nNo.", [("<think>", {}), *THOUGHT, ("</think>", {}), *ANSWER, (".", {}), ("<|im_end|>", {})]),
        ("No, it’s No 2", [*THOUGHT, *ANSWER, (",Ġit", {}), ("âĢĻs", {}), *THOUGHT[:1], ("Ġ2", {})]),
        ("No.", [("No.", ANSWER[0][1])]),
    ],
)
def test_probabilities_come_from_the_answer_and_not_the_thought(text, pieces):
    reply = Reply(text, True, pieces)
    for each in (reply, reduced(reply, DEFAULT)):
        assert read_reply(each, DEFAULT).probabilities == pytest.approx({"refutes": 0.6, "supports": 0.4})
    assert reduced(reply, DEFAULT).text == "No"


@pytest.mark.parametrize("pieces", [THOUGHT, [*THOUGHT[:1], ("</think>", {})]])
def test_the_probabilities_of_a_thought_alone_are_not_used(pieces):
    assert read_reply(Reply("No", True, pieces), DEFAULT) == ({"refutes": 1}, True)


def test_probabilities_come_from_the_piece_where_the_answer_starts():
    likeliest = {" No": 0.4, "no": 0.1, " Not": 0.2, " Yes": 0.1, " N": 0.1, " The": 0.1}
    logs = {piece: math.log(p) for piece, p in likeliest.items()}
    reading = read_reply(
        Reply("Answer: No", True, [("Answer", {"Yes": -1}), (":", {}), (" No", logs)]), PROMPT
    )
    assert reading.probabilities == pytest.approx({"refutes": 0.625, "neutral": 0.25, "supports": 0.125})
    assert not reading.is_certain


def test_log_probabilities_do_not_stand_in_for_a_missing_label():
    assert read_reply(Reply("Well", True, [("Well", {"Well": -0.7, "Yes": -0.8})]), PROMPT) is None


def test_answers_that_start_alike_count_as_certain():
    prompt = Prompt("", (("supports", "It is true"), ("refutes", "It is false")))
    reply = Reply("It is false", True, [("It", {"It": -0.1, "No": -3})])
    assert read_reply(reply, prompt) == ({"refutes": 1}, True)
