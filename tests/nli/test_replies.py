import math

import pytest

from delex.nli.prompts import DEFAULT, Prompt
from delex.nli.replies import Reply, read_reply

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
    ],
)
def test_a_reply_names_one_label_or_none(text, label):
    reading = read_reply(Reply(text), PROMPT)
    assert reading == (label and ({label: 1}, True))


def test_a_reply_that_was_cut_off_at_an_answer_names_none():
    assert read_reply(Reply("Let us see.\nNo", is_whole=False), PROMPT) is None
    assert read_reply(Reply("No. The evidence", is_whole=False), PROMPT).probabilities == {"refutes": 1}


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("OPTIONS:\n- Yes\n- It's impossible", None),
        ("OPTIONS:\n- Yes\n-", None),
        ("Yes\nIt's imposs", None),
        ("Yes\n\nIt's stated in the", "supports"),
        ("- Yes\n- The evidence says", "supports"),
    ],
)
def test_a_reply_that_was_cut_off_in_a_list_of_the_options_names_none(text, label):
    assert read_reply(Reply(text, is_whole=False), DEFAULT) == (label and ({label: 1}, True))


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
