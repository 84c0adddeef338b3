"""A filter and a click on the Errors page, on all of FNC-1 test beside the 200 teaching pairs."""

import statistics

from benchmarks.measuring import compare
from benchmarks.visiting import Visitor, served


def reruns(corpus: str) -> dict[str, float]:
    with served("--corpus", corpus) as server:
        visitor = Visitor(server, "errors", "first=da-fever-lex")  # the encoder would take an hour over them
        if corpus != "teaching":
            visitor.set("Show the text", trigger_value=True)
            visitor.set("Use all rows", bool_value=True)
            visitor.rerun()
        times: dict[str, list[float]] = {"A text filter": [], "A click on a case": []}
        for text in "e a t i o n s r l".split():
            visitor.set("Holding the text", string_value=text)
            times["A text filter"].append(visitor.rerun())
            visitor.set("Read", trigger_value=True)
            times["A click on a case"].append(visitor.rerun())
            visitor.set("Back to the list", trigger_value=True)
            visitor.rerun()
    return {action: statistics.median(each) for action, each in times.items()}


def main() -> None:
    large, small = reruns("fnc1:test"), reruns("teaching")
    for action in large:
        compare(
            f"{action}, on 25,413 pairs / on the teaching corpus", large[action], small[action], "at most 2"
        )


if __name__ == "__main__":
    main()
