"""Fetching spaCy's pipeline and the encoder, from a server on this machine."""

import hashlib
import io
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
import zipfile

import psutil
import pyarrow as pa
import pytest
from huggingface_hub import constants
from playwright.sync_api import expect, sync_playwright

from benchmarks.visiting import served
from delex.errors import DelexError
from delex.language import pipeline
from delex.language.encoder import pretrained
from delex.ui.offers import ENCODER_MODELS
from tests.ui.test_browser import CHROMIUM, settled

WEIGHTS = bytes(range(250)) * 12_000  # 3 MB


def conda_package(folder=None):
    """The package of the pipeline in this folder, or else of an empty one."""
    tar, package, name = io.BytesIO(), io.BytesIO(), f"site-packages/{pipeline.NAME}/{pipeline.PIPELINE}"
    with tarfile.open(fileobj=tar, mode="w") as files:
        if folder:
            files.add(folder, name)
        else:
            files.addfile(tarfile.TarInfo(f"{name}/config.cfg"))
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("pkg-spacy-model.tar.zst", pa.compress(tar.getvalue(), "zstd", asbytes=True))
    return package.getvalue()


@pytest.fixture(autouse=True)
def fresh_machine(server, home, tmp_path, monkeypatch):
    """It has neither download, and the server has small stand-ins for both."""
    monkeypatch.setenv("DELEX_HOME", str(tmp_path / "home"))
    monkeypatch.delenv(pretrained.SETTING, raising=False)
    server.files = dict.fromkeys(pretrained._FILES, b"{}") | {"model.safetensors": WEIGHTS}
    server.files[pipeline._PACKAGE] = package = conda_package()
    for module, name, value in (
        (pipeline, "_CHANNEL", f"{server.url}/channel"),
        (pipeline, "_SHA256", hashlib.sha256(package).hexdigest()),
        (pipeline, "_PATIENCE", 2),
        (constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"),
        (constants, "HF_HUB_CACHE", str(tmp_path / "hub")),
        (constants, "HF_HUB_OFFLINE", False),
        (constants, "HF_HUB_DOWNLOAD_TIMEOUT", 1),
        (constants, "DOWNLOAD_CHUNK_SIZE", 10**6),
    ):
        monkeypatch.setattr(module, name, value)
    if pipeline.find_pipeline():
        pytest.skip(f"{pipeline.NAME} is installed as a package, so it is never fetched")


@pytest.mark.parametrize(
    ("fault", "cause"), [("stall", "stalled"), ("cut", "Could not fetch"), (None, "wrong checksum")]
)
def test_a_failed_fetch_of_the_pipeline_names_the_remedy_and_can_be_retried(server, fault, cause):
    package, reports = server.files[pipeline._PACKAGE], []
    if fault:
        server.faults = [(fault, 0)]
    else:
        server.files[pipeline._PACKAGE] = b"Log in."
    with pytest.raises(DelexError, match=f"{cause}.*python -m spacy download en_core_web_md"):
        pipeline.pipeline_folder(lambda *report: reports.append(report))
    assert pipeline.find_pipeline() is None
    assert reports or fault != "stall"
    server.files[pipeline._PACKAGE] = package
    assert (pipeline.pipeline_folder() / "config.cfg").exists()


def test_ctrl_c_stops_a_command_while_the_pipeline_downloads(server):
    server.faults = [("stall", 0)]
    script = (
        "from delex.language import pipeline; from delex.cli import main; "
        f"pipeline._CHANNEL, pipeline._PATIENCE = {pipeline._CHANNEL!r}, 3600; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, "data", "prepare"], stderr=subprocess.PIPE
    ) as command:
        try:
            wait_for_request(server, pipeline._PACKAGE)
            command.send_signal(signal.SIGINT)
            assert b"Traceback" not in command.communicate(timeout=120)[1]  # the download would never end
        finally:
            command.kill()
    assert command.returncode == 130
    assert pipeline.find_pipeline() is None


def wait_for_request(server, file):
    deadline = time.monotonic() + 60
    while (file, 0) not in server.asked:
        assert time.monotonic() < deadline, "The download never began."
        time.sleep(0.1)


@pytest.mark.parametrize("fault", ["cut", "stall"])
def test_the_encoder_resumes_and_reports_progress(server, fault):
    server.files |= {name: name.encode() for name in pretrained._FILES[:3]}
    server.faults, reports = [*[(None, None)] * 3, (fault, 10**6)], []
    folder = pretrained.base_folder(lambda _, *share: reports.append(share))
    assert server.asked[-1] == ("model.safetensors", 10**6)
    assert (folder / "model.safetensors").read_bytes() == WEIGHTS
    assert reports == [(1, 3), (2, 3), (3, 3)]


def test_offline_the_encoder_names_the_remedy(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DelexError, match=pretrained.SETTING):
        pretrained.base_folder()


def test_one_command_fills_a_folder_that_works_on_an_offline_machine(delex, server, tmp_path, monkeypatch):
    assert delex("data", "prepare", "no-such-corpus").code == 2
    assert server.asked == []
    assert delex("data", "prepare").code == 0
    server.files.clear()
    shutil.rmtree(tmp_path / "hub")
    monkeypatch.setenv("DELEX_HOME", str((tmp_path / "home").rename(tmp_path / "copy")))
    assert pipeline.find_pipeline().is_relative_to(tmp_path / "copy")
    assert (pretrained.find_base() / "model.safetensors").read_bytes() == WEIGHTS
    assert delex("data", "prepare").code == 0


def interrupt(stage, done, total):
    raise KeyboardInterrupt


def test_an_encoder_that_fails_or_is_interrupted_is_absent_and_can_be_fetched_again(server):
    del server.files["model.safetensors"]
    with pytest.raises(DelexError, match=r"Could not fetch the encoder.*try again"):
        pretrained.base_folder()
    server.files["model.safetensors"] = WEIGHTS
    with pytest.raises(KeyboardInterrupt):
        pretrained.base_folder(interrupt)
    assert pretrained.find_base() is None
    assert (pretrained.base_folder() / "model.safetensors").read_bytes() == WEIGHTS


@pytest.fixture
def launch(server, tmp_path):
    """Starts the app with an empty DELEX_HOME, so that it fetches both downloads from the server."""

    def start():
        checksum = hashlib.sha256(server.files[pipeline._PACKAGE]).hexdigest()
        script = (
            "from delex.language import pipeline; from delex.cli import main; "
            f"pipeline._CHANNEL, pipeline._SHA256 = {pipeline._CHANNEL!r}, {checksum!r}; main()"
        )
        settings = {
            "HF_ENDPOINT": server.url,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_DOWNLOAD_TIMEOUT": "3600",
        }
        return served(environment=os.environ | settings, by=("-c", script, "app"))

    return start


@pytest.fixture
def page():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as tool:
        page = tool.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(90_000)
        yield page


def test_a_first_launch_waits_behind_one_bar_and_then_loses_no_typing(server, launch, page, home, encoder):
    server.files = {name: (encoder / name).read_bytes() for name in pretrained._FILES}
    server.files[pipeline._PACKAGE] = conda_package(home / "pipelines" / pipeline.PIPELINE)
    server.faults = [("stall", 100 * 10**6)] * 20  # only the weights are so long, whatever is asked first
    claim, evidence = (page.get_by_role("textbox", name=side) for side in ("Claim", "Evidence"))
    with launch() as app:
        for _ in ("the first visit", "a reload"):
            page.goto(f"http://127.0.0.1:{app.port}/?evidence=Okafor+lives+in+Lima.")
            expect(page.get_by_text("Downloading the encoder")).to_be_visible()
            expect(page.get_by_role("progressbar")).to_have_count(1)
            assert claim.count() == 0
        assert server.asked.count(("model.safetensors", 0)) == 1
        server.faults.clear()
        server.closing.set()  # the stalled connection ends, and the download resumes
        expect(claim).to_be_visible()
        claim.fill("Lena Okafor lives")
        expect(page.locator(".dx-verdict")).to_have_count(3)
        settled(page)
        page.keyboard.type(" in Lagos.")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("person-c1 lives in location-c1.").first).to_be_visible()
        expect(evidence).to_have_value("Okafor lives in Lima.")
        assert f"first={ENCODER_MODELS[0]}" in page.url


def test_without_the_encoder_the_app_says_how_to_get_it_and_can_try_again(server, launch, page):
    weights = server.files.pop("model.safetensors")
    with launch() as app:
        page.goto(f"http://127.0.0.1:{app.port}/")
        expect(page.get_by_role("alert")).to_contain_text(pretrained.SETTING)
        assert page.get_by_role("textbox").count() == 0
        server.files["model.safetensors"], server.faults = weights, [("stall", 10**6)]
        page.get_by_role("button", name="Try again").click()
        wait_for_request(server, "model.safetensors")
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)


def test_ctrl_c_stops_the_app_while_the_encoder_downloads(server, launch, page):
    server.files |= {name: name.encode() for name in pretrained._FILES[:3]}
    server.faults = [*[(None, None)] * 4, ("stall", 10**6)]
    with launch() as app:
        page.goto(f"http://127.0.0.1:{app.port}/")
        wait_for_request(server, "model.safetensors")
        psutil.Process(app.pid).send_signal(signal.SIGINT)
        psutil.Process(app.pid).wait(120)  # the download would never end
