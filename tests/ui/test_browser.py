"""The app in the system's Chromium."""

import csv
import io
import json
import math
import os
import re
import shutil
import zipfile
from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.visiting import served
from delex import paths
from delex.corpora.examples import EXAMPLES, FOLLOWED
from delex.ui.offers import PAPER_MODELS
from delex.ui.state import browsers

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=90_000)

# Each page's section of the menu, and the start of its heading.
MENU = {
    "Compare": ("", "Does the verdict"),
    "Lesson": ("", "How a model learns"),
    "Results": ("", "Does masking help?"),
    "Importance": ("Probe a model", "Which tokens"),
    "Name swaps": ("Probe a model", "Does another name"),
    "Dial": ("Probe a model", "How much"),
    "Data": ("Study a corpus", "Data"),
    "Bias": ("Study a corpus", "What gives"),
    "Errors": ("Study a corpus", "What goes wrong"),
    "Resource impact": ("Study a corpus", "Which word knowledge"),
    "Report": ("Study a corpus", "What does the audit"),
}


@pytest.fixture(scope="module")
def app_home(new_home):
    return new_home()


@pytest.fixture(scope="module")
def chromium(app_home, encoder):
    environment = {name: value for name, value in os.environ.items() if name != "DELEX_DATA"}
    environment["DELEX_HOME"] = str(app_home)
    with served(environment=environment) as server, sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=CHROMIUM)
        address, elsewhere = f"http://127.0.0.1:{server.port}/", []

        def only_the_app(route):
            if route.request.url.startswith(address):
                route.continue_()
            else:
                elsewhere.append(route.request.url)
                route.abort()

        def open_page(path=""):
            """In a browser of its own, and on DA, which is quick, unless the path names a model."""
            if "first=" not in path:
                path += f"{'&' if '?' in path else '?'}first={PAPER_MODELS[0]}"
            page = browser.new_page(viewport={"width": 1280, "height": 1400})
            page.set_default_timeout(90_000)
            page.route("**", only_the_app)
            page.goto(address + path.removeprefix(address))
            return page

        yield browser, open_page
        assert elsewhere == []


@pytest.fixture
def visit(chromium):
    browser, open_page = chromium
    yield open_page
    for context in browser.contexts:
        context.close()


def settled(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_have_count(1)
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def by_menu(page, title):
    section = MENU[title][0]
    if section:
        page.get_by_test_id("stTopNavSection").filter(has_text=section, visible=True).click()
    links = page.get_by_test_id("stTopNavDropdownLink" if section else "stTopNavLink")
    links.filter(has_text=title, visible=True).click()
    arrived(page, title)


def arrived(page, title):
    expect(page.get_by_role("heading", name=MENU[title][1], level=1)).to_be_visible()
    settled(page)


def steps(page):
    return page.evaluate("history.length")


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
    page.reload()
    by_menu(page, "Importance")
    expect(page.get_by_role("textbox", name="Claim")).to_have_value(claim)


FIRST_SCREEN = {"width": 1366, "height": 680}


def top_of_result(page):
    """How far down the window the page's main result starts, once all above it is drawn."""
    settled(page)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    result = page.locator(".st-key-result:visible")
    return result.bounding_box()["y"] if result.count() else math.inf


def test_each_page_s_main_result_starts_on_the_first_screen(visit):
    page, tops = visit(), {}
    page.set_viewport_size(FIRST_SCREEN)
    for title in MENU:
        by_menu(page, title)
        tops[title] = top_of_result(page)
    assert {title: top for title, top in tops.items() if top > 480} == {}


def has_menus(page):
    arrived(page, "Compare")
    expect(page.locator("[popover][data-pair]")).to_be_attached()


def test_a_tag_s_menu_corrects_one_mention_and_the_link_keeps_that(visit):
    page = visit("?claim=Michael+Jordan+won.&evidence=Jordan+flew+to+Jordan.")
    has_menus(page)
    page.locator(".dx-chip[data-tip=Jordan]").nth(1).click()
    page.get_by_text("This mention alone").click()  # its words, and not its button
    page.get_by_text("Change its type").click()
    page.get_by_role("button", name="money").click()
    undo = page.get_by_role("button", name="One “Jordan” in the evidence is of type money")
    expect(undo).to_be_visible()
    expect(
        visit(page.url).get_by_text(re.compile(r"^(?!money)\w+-.1 flew to money-e1")).first
    ).to_be_visible()
    type_in(page, "Evidence", "Jordan flew to Egypt.")
    expect(page.get_by_text("A correction was removed")).to_be_visible()
    expect(undo).to_have_count(0)


def test_a_tag_s_words_are_shown_by_keyboard_and_the_verdict_stays_in_view(visit):
    page = visit("?claim=Lena+Okafor+lives+in+Lagos.&evidence=Lena+Okafor+lives+in+Lima.")
    page.set_viewport_size({"width": 1280, "height": 640})
    has_menus(page)
    tag = page.locator(".dx-chip[data-tip=Lagos]").first
    tag.press("Enter")
    expect(page.get_by_role("button", name="Show its words")).to_be_focused()
    page.keyboard.press("Escape")
    expect(tag).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_text("person-c1 lives in Lagos.").first).to_be_visible()
    expect(page.get_by_text("person-c1 lives in location-e1.").first).to_be_visible()
    expect(page.locator(".dx-change")).to_have_count(3)
    expect(page.locator(".dx-verdict").nth(1)).to_be_in_viewport()
    expect(page.locator(".dx-chip:focus")).to_have_count(1)


def test_a_missed_entity_is_added_and_its_words_stay_text_in_the_menu(visit):
    page = visit("?claim=The+<i>gaffer</i>+met+Lena+Okafor.&evidence=Okafor+left.")
    has_menus(page)
    page.get_by_role("button", name="Add a missed entity").click()
    type_in(page, "Words, as they stand in the pair", "<i>GAFFER</i>", "Enter")
    expect(page.get_by_text("The person-c1 met person-c2.").first).to_be_visible()
    settled(page)
    page.locator(".dx-chip[data-tip=Okafor]").first.click()
    page.get_by_text("Link it to another entity").click()
    page.get_by_role("button", name="“<i>gaffer</i>” person-c1").click()
    expect(page.get_by_text("person-c1 left.").first).to_be_visible()
    settled(page)
    page.locator(".dx-chip[data-tip=Okafor]").first.click()
    expect(page.get_by_text("No pair of FEVER train has it.")).to_be_visible()
    page.get_by_text("Change its type").click()
    page.get_by_role("button", name="organization").click()
    expect(page.get_by_text("The organization-c1 met organization-c1.").first).to_be_visible()
    expect(page.get_by_text("organization-c1 left.").first).to_be_visible()


def test_next_opens_each_step_of_the_lesson_at_its_top(visit):
    page = visit("lesson?step=4+What+it+fixes")
    page.set_viewport_size({"width": 1366, "height": 680})
    expect(page.get_by_role("button", name="Next")).to_be_visible()
    settled(page)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("tab", name="5 What it breaks", selected=True)).to_be_in_viewport()
    expect(page.get_by_text("Masking also hides things")).to_be_in_viewport()


def test_one_back_undoes_one_step(visit):
    page = visit("?claim=Jordan%20won.&evidence=Jordan+came+first.&first=esim-fever-lex")
    claim = page.get_by_role("textbox", name="Claim")
    arrived(page, "Compare")
    start = steps(page)
    type_in(page, "Claim", "Jordan lost.")
    expect(page.locator(".dx-change")).to_have_count(3)
    by_menu(page, "Name swaps")
    expect(page).to_have_url(re.compile("swaps.*first=esim-fever-lex.*claim=Jordan.lost"))
    by_menu(page, "Lesson")
    page.get_by_role("button", name="Next").click()
    page.get_by_role("link", name="See which words").click()
    arrived(page, "Importance")
    expect(claim).to_have_value("Will Ferrell works in film.")
    assert steps(page) == start + 5

    for step in ("2 A model follows it", "1 A name leans"):
        page.go_back()
        expect(page.get_by_role("tab", selected=True)).to_have_text(step)
    page.go_back()
    arrived(page, "Name swaps")
    expect(claim).to_have_value("Jordan lost.")
    expect(page.get_by_role("heading", name="ESIM (FEVER) with names masked")).to_be_visible()
    page.go_back()
    arrived(page, "Compare")
    page.go_back()
    expect(claim).to_have_value("Jordan won.")
    page.go_forward()
    expect(claim).to_have_value("Jordan lost.")
    assert steps(page) == start + 5


def test_a_filter_and_an_open_case_come_back_by_back_and_by_link(visit):
    page = visit("errors?outcome=both+right")
    page.get_by_role("button", name="Filter").click()
    type_in(page, "Contains the text", "was", "Enter")
    expect(page.get_by_text("(text: was)").first).to_be_visible()
    settled(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Read").nth(1).click()
    case = page.get_by_text(re.compile(r"^2 of \d+ · id")).inner_text()
    page.get_by_role("link", name="Open in Compare").click()
    arrived(page, "Compare")
    page.go_back()
    for each in (page, visit(page.url)):
        expect(each.get_by_text(case)).to_be_visible()
        each.get_by_role("button", name="Filter").click()
        expect(each.get_by_role("textbox", name="Contains the text")).to_have_value("was")


def test_every_page_opens_after_every_other(visit):
    """One walk takes each of the 90 steps once: out to every later page and back, then on to the next."""
    titles = list(MENU)
    out_and_back = [(a, b) for a, b in combinations(titles, 2) if titles.index(b) > titles.index(a) + 1]
    walk = [
        t for title in titles for t in (title, *(t for a, b in out_and_back if a == title for t in (b, a)))
    ]
    walk += reversed(titles[:-1])
    assert len(set(pairwise(walk))) == len(titles) * (len(titles) - 1)
    page = visit("?claim=Jordan+won.")
    arrived(page, walk[0])
    for title in walk[1:]:
        by_menu(page, title)
        assert page.locator("[data-testid=stException], [data-testid=stAlertContentError]").count() == 0, (
            title
        )
    expect(page.get_by_role("textbox", name="Claim")).to_have_value("Jordan won.")


def test_from_a_cell_to_a_pinned_case_in_a_report(visit):
    page = visit("errors?errors=Confusions")
    cell = page.locator("path[aria-label*='Right answer: supports'][aria-label*='said: refutes']").first
    expect(page.get_by_text("Click a cell").first).to_be_visible()
    settled(page)
    cell.click(position={"x": 5, "y": 5})
    expect(page.get_by_text("called “refutes”, where the right answer is “supports”").first).to_be_visible()
    page.get_by_role("button", name="Read").first.click()
    type_in(page, "Note", "=a paraphrase", "Tab")
    settled(page)
    page.get_by_role("button", name="Pin").click()
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    page.get_by_role("tab", name="Pinned").click()
    expect(page.get_by_text("Pinned cases: 1")).to_be_visible()
    type_in(page, "Category", "wording", "Tab")
    settled(page)
    page.reload()
    expect(page.get_by_role("textbox", name="Category")).to_have_value("wording")
    expect(page.get_by_text("Unsaved pins: 1")).to_be_visible()
    expect(visit(page.url).get_by_text("You have not pinned a case yet")).to_be_visible()
    (case,) = json.loads(downloaded(page, "Save the cases"))["cases"]
    assert (case["gold"], case["predictions"]["da-fever-oaner"]) == ("supports", "refutes")
    assert case["note"] == "=a paraphrase"
    expect(page.get_by_text("Unsaved pins")).to_have_count(0)
    page.get_by_role("button", name="Export").filter(visible=True).click()
    exported = downloaded(page, "CSV")
    assert case["claim"] in exported
    assert "'=a paraphrase" in exported

    page.keyboard.press("Escape")
    by_menu(page, "Report")
    page.get_by_role("button", name="Write the report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "=a paraphrase" in archive.read("report/index.html").decode()
        assert archive.read("report/swaps.pdf").startswith(b"%PDF")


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

    by_menu(page, "Errors")
    page.reload()
    expect(page.get_by_text("1 pair in mine.csv").first).to_be_visible()
    assert page.evaluate("document.cookie").count(browsers.COOKIE) == 0
    stranger = visit(page.url)
    expect(stranger.get_by_text("A link holds no upload")).to_be_visible()
    expect(stranger.get_by_text("mine.csv")).to_have_count(0)
    page.get_by_role("button", name="Forget").click()
    page.get_by_role("button", name="Forget it all now").click()
    expect(page.get_by_text("Teaching corpus (model-labelled)").first).to_be_visible()
    page.reload()
    arrived(page, "Errors")
    expect(page.get_by_text("mine.csv")).to_have_count(0)


def test_no_text_of_an_upload_enters_an_address_and_forget_clears_every_tab(visit):
    page, seen = visit("data"), []
    page.on("framenavigated", lambda frame: seen.append(frame.url))
    page.get_by_role("radio", name="Your file").click()
    rows = b"claim,evidence,label\nZola Quist won.,Quist came top.,supports\n"
    page.locator("input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": rows}
    )
    link = page.get_by_role("link", name="Open in Compare")
    seen.append(link.get_attribute("href"))
    settled(page)
    link.click()
    claim = page.get_by_role(
        "textbox", name="Claim"
    ).first  # a box that is replaced lingers below the new one
    expect(claim).to_have_value("Zola Quist won.")
    arrived(page, "Compare")
    type_in(page, "Claim", "Zola Quist lost.")
    expect(page.locator(".dx-change")).to_have_count(3)
    page.go_back()
    expect(claim).to_have_value("Zola Quist won.")
    by_menu(page, "Data")
    page.get_by_role("radio", name="Teaching corpus").click()
    expect(page.get_by_text("Teaching corpus (model-labelled)").first).to_be_visible()
    by_menu(page, "Name swaps")
    type_in(page, "Your own names, separated by commas", "Ann Quist", "Enter")
    expect(page.locator("[aria-label*='Ann Quist']").first).to_be_attached()
    page.reload()
    expect(claim).to_have_value("Zola Quist won.")
    expect(visit(page.url).get_by_text("This link holds no text")).to_be_visible()

    with page.expect_popup() as popup:
        page.evaluate("window.open(location.href)")
    other_tab = popup.value
    expect(other_tab.get_by_role("textbox", name="Claim").first).to_have_value("Zola Quist won.")
    arrived(other_tab, "Name swaps")
    page.get_by_role("button", name="Forget").click()
    page.get_by_role("button", name="Forget it all now").click()
    expect(claim).to_have_value(EXAMPLES[0].claim)
    other_tab.get_by_role("radio", name="Claim only").click()
    for tab in (page, other_tab):
        expect(tab.get_by_role("textbox", name="Claim").first).to_have_value(EXAMPLES[0].claim)
        settled(tab)
        assert "Quist" not in tab.content() + tab.url
    page.go_back()
    expect(page.get_by_text("This link holds no text")).to_be_visible()
    assert len(seen) > 8
    assert [address for address in seen if "Quist" in address] == []


@pytest.mark.parametrize("path", ["results?view=Score+a+corpus", "swaps?swaps=Does+it+read+the+evidence%3F"])
def test_the_first_export_of_a_newly_computed_table_gives_a_file(visit, path):
    page = visit(f"{path}&first=da-mnli-lex")  # no other test has had these models' results computed
    export = page.get_by_role("button", name="Export").filter(visible=True).first
    expect(export).to_be_visible()
    settled(page)
    export.click()
    assert "da-mnli-oaner" in downloaded(page, "CSV")


# How long a person holds the button down, or waits between two actions: twenty times, in milliseconds.
HUMAN_TIMES = [30 + 270 * step // 19 for step in range(20)]


def click_at_human_speed(page, target, held):
    """At the place where the target is now. A locator's own click would wait for a page that moves."""
    box = target.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=held)


def pick(page, label, option):
    expect(box := page.get_by_role("combobox", name=label)).to_be_visible()
    settled(page)
    box.click()
    page.get_by_role("option", name=option).click()


def with_example(page):
    pick(page, "Example", FOLLOWED.title)
    expect(page.get_by_role("textbox", name="Claim")).to_have_value(FOLLOWED.claim)
    settled(page)


def test_an_example_s_edit_outlasts_a_click_beside_it(visit):
    page, kept = visit("swaps?names=Ada+Byron"), []
    claim = page.get_by_role("textbox", name="Claim")
    for held in HUMAN_TIMES:
        with_example(page)
        other = page.get_by_role("radio", name=re.compile("Claim only|Both sides"), checked=False)
        name, typed = other.inner_text(), f"Will Ferrell made {held} films."
        claim.fill(typed)
        click_at_human_speed(page, other, held)
        expect(page.get_by_role("radio", name=name)).to_be_checked()
        settled(page)
        kept.append(claim.input_value() == typed and f"{held}+films" in page.url)
    assert kept == [True] * 20


def test_both_boxes_outlast_a_quick_ctrl_enter(visit):
    page, kept = visit(), []
    boxes = [page.get_by_role("textbox", name=side) for side in ("Claim", "Evidence")]
    for wait in HUMAN_TIMES:
        with_example(page)
        typed = [f"Ada ran {wait} miles.", f"She walked {wait} yards."]
        for box, text in zip(boxes, typed, strict=True):
            box.fill(text)
        page.wait_for_timeout(wait)
        page.keyboard.press("Control+Enter")
        page.wait_for_timeout(50)
        settled(page)
        kept.append([box.input_value() for box in boxes] == typed)
    assert kept == [True] * 20


def test_saved_cases_hold_the_note_that_was_just_typed(visit):
    page, saved = visit("errors?errors=Pinned"), []
    page.locator("input[type=file]").last.set_input_files(paths.ROOT / "tests/released/fixtures/cases.json")
    note = page.get_by_role("textbox", name="Note")
    expect(note).to_be_visible()
    for held in HUMAN_TIMES:
        settled(page)
        note.fill(f"typed {held}")
        with page.expect_download() as download:
            click_at_human_speed(page, page.get_by_role("button", name="Save the cases"), held)
        saved.append(json.loads(download.value.path().read_text("utf-8"))["cases"][0]["note"])
        expect(page.get_by_text("Unsaved pins")).to_have_count(0)
    assert saved == [f"typed {held}" for held in HUMAN_TIMES]
