"""The catalogue's downloads, from a server on this machine."""

import hashlib
import io
import json
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from delex.corpora.catalogue import CATALOGUE, Download, entry_of, split_of
from delex.corpora.loading import find_split, load_corpus

pytestmark = pytest.mark.usefixtures("no_corpora")

FNC = b"Headline,Body ID,Stance\nLena Okafor wins,1,agree\n", b"Body ID,articleBody\n1,Okafor won.\n"


class Server(HTTPServer):
    cut = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.asked = {}, []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = self.server.files[self.path[1:]]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:10] if self.server.cut else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def publish(monkeypatch):
    """Points a split's downloads at a local server that has these contents."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()

        def put(name, *contents):
            names = [download.name for download in split_of(name).downloads]
            server.files |= dict(zip(names, contents, strict=True))
            base = f"http://127.0.0.1:{server.server_port}"
            local = tuple(Download(f"{base}/{n}", hashlib.sha256(server.files[n]).hexdigest()) for n in names)
            monkeypatch.setitem(
                entry_of(name).splits, name.partition(":")[2], replace(split_of(name), downloads=local)
            )
            return server

        yield put
        server.shutdown()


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


@pytest.mark.parametrize(("fault", "cause"), [("cut", "Could not download"), ("changed", "wrong checksum")])
def test_a_bad_transfer_leaves_nothing_and_can_be_retried(delex, publish, home, fault, cause):
    server = publish("fnc1:test", *FNC)
    server.cut = fault == "cut"
    if fault == "changed":
        server.files["competition_test_bodies.csv"] += b"2,More.\n"
    ran = delex("data", "get", "fnc1:test")
    assert (ran.code, find_split("fnc1:test")) == (2, None)
    assert cause in ran.err
    assert [file.name for file in (home / "corpora/fnc1").iterdir() if file.suffix != ".lock"] == []
    publish("fnc1:test", *FNC).cut = False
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
    publish(
        "fever:dev",
        lines(claims),
        archive({"wiki-pages/wiki-001.jsonl": pages, "__MACOSX/wiki-pages/._wiki-001.jsonl": [0]}),
    )
    ran = delex("data", "get", "fever:dev")
    assert "no evidence text: 1" in ran.err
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
