"""The app in the system's Chromium."""

import csv
import io
import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.visiting import served

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def app_home(new_home):
    return new_home()


@pytest.fixture(scope="module")
def visit(app_home):
    environment = {name: value for name, value in os.environ.items() if name != "DELEX_DATA"}
    with served(environment=environment | {"DELEX_HOME": str(app_home)}) as server, sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=CHROMIUM)
        address, elsewhere = f"http://127.0.0.1:{server.port}/", []

        def only_the_app(route):
            if route.request.url.startswith(address):
                route.continue_()
            else:
                elsewhere.append(route.request.url)
                route.abort()

        def open_page(path=""):
            page = browser.new_page(viewport={"width": 1280, "height": 1400})
            page.set_default_timeout(90_000)
            page.route("**", only_the_app)
            page.goto(address + path.removeprefix(address))
            return page

        yield open_page
        assert elsewhere == []


def settled(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_have_count(1)
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def type_in(page, label, text, key="Control+Enter"):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press(key)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").filter(has_text=button, visible=True).click()
    return download.value.path().read_text("utf-8-sig")


def test_a_typed_pair_is_masked_and_judged_and_follows_the_visitor(visit):
    page, claim = visit(), "Amara Okafor paid $5 for <b>tea</b> in Lagos."
    expect(page.locator(".dx-verdict")).to_have_count(3)
    type_in(page, "Claim", claim)
    expect(page.locator(".dx-chip[data-tip='Amara Okafor']").first).to_have_text("person-c1")
    settled(page)
    type_in(page, "Evidence", "Okafor paid $9 in Nairobi.")
    chip = page.locator(".dx-chip[data-tip='Nairobi']").first
    expect(chip).to_have_text("location-e1")
    expect(page.get_by_text("person-c1 paid money-c1 for <b>tea</b> in location-c1.").first).to_be_visible()
    expect(page.locator(".dx-verdict").nth(1)).to_contain_text("refutes")

    original = page.locator(".dx-text span", has_text="Nairobi").first
    expect(original).to_have_css("outline-style", "none")
    chip.focus()
    expect(original).to_have_css("outline-style", "solid")

    expect(visit(page.url).get_by_role("textbox", name="Claim")).to_have_value(claim)
    page.get_by_text("Probe a model").click()
    page.get_by_test_id("stTopNavDropdownLink").filter(has_text="Importance").click()
    expect(page.get_by_role("heading", name="Which tokens mattered?")).to_be_visible()
    expect(page.get_by_role("textbox", name="Claim")).to_have_value(claim)


def test_a_correction_changes_the_tags_and_is_in_the_link(visit):
    page = visit("?claim=Jordan+won.&evidence=Jordan+came+first.")
    page.get_by_text("Correct the entities").click()
    page.get_by_role("radio", name="Drop").click()
    expect(page.get_by_role("combobox", name="Type")).to_have_count(0)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("“Jordan” is no entity")).to_be_visible()
    again = visit(page.url)
    expect(again.locator(".dx-verdict")).to_have_count(3)
    expect(again.get_by_text("Correct the entities")).to_be_visible()
    expect(again.get_by_text("Jordan came ordinal-e1.").first).to_be_visible()


def test_from_a_cell_to_a_pinned_and_exported_case(visit):
    page = visit("errors?errors=Confusions")
    cell = page.locator("path[aria-label*='Gold: supports'][aria-label*='Predicted: refutes']").first
    expect(page.get_by_text("Click a cell")).to_be_visible()
    settled(page)
    cell.click(position={"x": 5, "y": 5})
    expect(page.get_by_role("heading", name="Predicted refutes, gold supports")).to_be_visible()
    page.get_by_role("button", name="Read").first.click()
    type_in(page, "Note", "=a paraphrase", "Tab")
    settled(page)
    page.get_by_role("button", name="Pin").click()
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    page.get_by_role("tab", name="Pinned").click()
    (case,) = json.loads(downloaded(page, "Save the cases"))["cases"]
    assert (case["gold"], case["predictions"]["da-fever-oaner"]) == ("supports", "refutes")
    assert case["note"] == "=a paraphrase"
    page.get_by_role("button", name="Export").filter(visible=True).click()
    exported = downloaded(page, "CSV")
    assert case["claim"] in exported
    assert "'=a paraphrase" in exported


def test_an_upload_comes_back_masked_and_stays_with_its_visitor(visit, app_home):
    page, rows = visit("data"), "Claim;Evidence;Label\nZola Quist won.;Quist came top.;SUPPORTS\n"
    page.get_by_role("radio", name="Your file").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    page.get_by_role("button", name="Mask th").click()
    (row,) = csv.DictReader(io.StringIO(downloaded(page, "Download")))
    assert (row["claim"], row["evidence"]) == ("person-c1 won.", "person-c1 came top.")
    assert not any(b"Quist" in file.read_bytes() for file in app_home.rglob("*") if file.is_file())
    expect(visit("data").get_by_text("Teaching corpus (model-labelled)").first).to_be_visible()
