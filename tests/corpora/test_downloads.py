"""The catalogue's downloads, from a server on this machine."""

import hashlib
import io
import json
import zipfile
from dataclasses import replace

import pytest

from delex.corpora import downloads
from delex.corpora.catalogue import CATALOGUE, Download, entry_of, split_of
from delex.corpora.loading import find_split, load_corpus

pytestmark = pytest.mark.usefixtures("no_corpora")

FNC = b"Headline,Body ID,Stance\nLena Okafor wins,1,agree\n", b"Body ID,articleBody\n1,Okafor won.\n"

HANS = b"sentence1\tsentence2\tgold_label\n" + b"".join(b"A %d.\tB.\tentailment\n" % n for n in range(15_000))
PIECE = downloads._CHUNK


@pytest.fixture
def publish(server, monkeypatch):
    """Points a split's downloads at the local server, which gets these contents."""

    def put(name, *contents):
        names = [download.name for download in split_of(name).downloads]
        server.files |= dict(zip(names, contents, strict=True))
        local = tuple(
            Download(f"{server.url}/{n}", hashlib.sha256(server.files[n]).hexdigest()) for n in names
        )
        monkeypatch.setitem(
            entry_of(name).splits, name.partition(":")[2], replace(split_of(name), downloads=local)
        )
        return server

    return put


def archive(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as zipped:
        for name, rows in files.items():
            zipped.writestr(name, lines(rows))
    return stream.getvalue()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def test_a_corpus_is_downloaded_only_when_asked_and_only_once(delex, publish):
    server = publish("fnc1:test", *FNC)
    assert delex("mask", "fnc1:test").code == 2
    assert server.asked == []
    assert "Downloading competition_test_bodies.csv" in delex("data", "get", "fnc1:test").err
    delex("data", "get", "fnc1:test")
    assert len(server.asked) == 2
    assert load_corpus("fnc1:test").pairs[0].evidence == "Okafor won."
    assert "here" in next(line for line in delex("data", "list").out.splitlines() if "fnc1:test" in line)


@pytest.mark.parametrize(("resumes", "starts"), [(True, [0, PIECE, 3 * PIECE]), (False, [0, 0, 0])])
def test_a_transfer_that_is_cut_or_stalls_goes_on_by_itself(delex, publish, monkeypatch, resumes, starts):
    monkeypatch.setattr(downloads, "_PATIENCE", 1)
    server = publish("hans:test", HANS)
    server.resumes, server.faults = resumes, [("cut", PIECE), ("stall", 2 * PIECE)]
    assert delex("data", "get", "hans").code == 0
    assert [start for _, start in server.asked] == starts
    assert find_split("hans:test").path.read_bytes() == HANS


@pytest.mark.parametrize(("fault", "cause"), [("cut", "connection failed"), ("stall", "stalled")])
def test_a_transfer_that_gains_nothing_stops_and_the_next_resumes(delex, publish, monkeypatch, fault, cause):
    monkeypatch.setattr(downloads, "_PATIENCE", 1)
    server = publish("hans:test", HANS)
    server.faults = [("cut", PIECE), (fault, 0)]
    ran = delex("data", "get", "hans")
    assert (ran.code, find_split("hans:test")) == (2, None)
    assert cause in ran.err
    assert "try again, which resumes it" in ran.err
    assert delex("data", "get", "hans").code == 0
    assert server.asked[-1][1] == PIECE
    assert find_split("hans:test").path.read_bytes() == HANS


def test_an_interrupted_transfer_leaves_no_corpus_and_resumes(delex, publish):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    server = publish("hans:test", HANS)
    with pytest.raises(KeyboardInterrupt):
        downloads.get_split("hans:test", interrupt)
    assert find_split("hans:test") is None
    assert delex("data", "get", "hans").code == 0
    assert server.asked[-1][1] == PIECE
    assert find_split("hans:test").path.read_bytes() == HANS


def test_a_transfer_that_was_killed_after_its_last_byte_is_finished(delex, publish):
    publish("hans:test", HANS)
    delex("data", "get", "hans")
    file = find_split("hans:test").path
    file.rename(f"{file}.part")
    assert delex("data", "get", "hans").code == 0
    assert file.read_bytes() == HANS


@pytest.mark.parametrize(("content", "cause"), [(None, "404 Not Found"), (b"Log in.", "wrong checksum")])
def test_a_wrong_file_leaves_nothing_and_can_be_retried(delex, publish, home, content, cause):
    publish("fnc1:test", *FNC).files["competition_test_bodies.csv"] = content
    ran = delex("data", "get", "fnc1:test")
    assert (ran.code, find_split("fnc1:test")) == (2, None)
    assert cause in ran.err
    assert [file.name for file in (home / "corpora/fnc1").iterdir() if file.suffix != ".lock"] == []
    publish("fnc1:test", *FNC)
    assert delex("data", "get", "fnc1:test").code == 0


def test_one_command_downloads_and_masks_corpora(delex, publish, tmp_path):
    row = {"sentence1": "Okafor won.", "sentence2": "Lena Okafor won.", "gold_label": "entailment"}
    snli = archive({f"snli_1.0/snli_1.0_{split}.jsonl": [row] for split in CATALOGUE["snli"].splits})
    for split in CATALOGUE["snli"].splits:
        publish(f"snli:{split}", snli)
    publish("fnc1:test", *FNC)
    assert delex("data", "mask", "snli", "fnc1:test", "--get", "-o", tmp_path).code == 0
    assert len(list(tmp_path.glob("*.jsonl.gz"))) == 4
    assert load_corpus(tmp_path / "snli-dev-oaner.jsonl.gz").pairs[0].claim == "person-c1 won."
    assert load_corpus(tmp_path / "fnc1-test-oaner.jsonl.gz").pairs[0].label == "agree"


def test_corpora_that_need_an_agreement_say_where_to_apply(delex, home):
    ran = delex("data", "get", "mednli")
    assert ran.code == 2
    assert "physionet.org" in ran.err
    assert str(home / "corpora" / "mednli") in ran.err


def test_fever_is_built_from_claims_and_pages(delex, publish):
    def claim(number, text, label, *sets):
        evidence = [[[1, 2, page, line] for page, line in each] for each in sets or [[(None, None)]]]
        return {"id": number, "claim": text, "label": label, "evidence": evidence}

    pages = [
        {"id": "", "text": "", "lines": ""},
        {
            "id": "Zoe\u0308",
            "lines": "0\tZoë -LRB- born 1970 -RRB- sings .\tsings\tSinging\n1\t\n2\tShe lives  in Oslo .",
        },
        {"id": "Etna", "lines": "0\tEtna is a volcano ."},
        {"id": "Po", "lines": "0\tPo is a river ."},
    ]
    claims = [
        claim(1, "Zoë sings in Oslo.", "SUPPORTS", [("Zoë", 0)], [("Zoë", 0), ("Zoë", 2)]),
        claim(2, "Etna is a lake.", "REFUTES", [("Etna", 0)]),
        claim(3, "Lost is gone.", "SUPPORTS", [("Lost", 0)]),
        claim(4, "Etna is a tall volcano.", "NOT ENOUGH INFO"),
        claim(5, "Etna is an old volcano.", "NOT ENOUGH INFO"),
        claim(6, "Zoë is a very good singer.", "NOT ENOUGH INFO"),
        claim(7, "Zoë sings jazz.", "NOT ENOUGH INFO"),
    ]
    wiki = archive({"wiki-pages/wiki-001.jsonl": pages, "__MACOSX/wiki-pages/._wiki-001.jsonl": [0]})
    for split, rows in {
        "train": [claim(8, "Po flows.", "SUPPORTS", [("Po", 0)])],
        "dev": claims,
        "test": claims,
    }.items():
        publish(f"fever:{split}", lines(rows), wiki)
    ran = delex("data", "get", "fever:dev")
    assert "no evidence text: 1" in ran.err
    assert (ran.err + delex("data", "get", "fever").err).count("Reading Wikipedia's pages") == 1
    assert load_corpus("fever:train").pairs[0].evidence == "Po is a river."
    corpus = load_corpus("fever:dev")
    assert corpus.column("id") == ["1", "2", "4", "5", "6", "7"]
    assert corpus.pairs[0].evidence == "Zoë (born 1970) sings. She lives in Oslo."
    assert sorted(corpus.column("stance")) == [
        "agree",
        "disagree",
        "discuss",
        "discuss",
        "unrelated",
        "unrelated",
    ]
    for pair, stance in zip(corpus.pairs[2:], corpus.column("stance")[2:], strict=True):
        assert (pair.claim.split()[0] in pair.evidence) == (stance == "discuss")
