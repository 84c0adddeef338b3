"""Drive the app without a browser. AppTest runs no script of ours, so it has no Back and no address bar."""

import runpy
import sys
from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from delex import paths
from delex.ui.offers import PAPER_MODELS
from delex.ui.state import links

ON_DA = {"first": PAPER_MODELS[0]}


@pytest.fixture
def visit(tmp_path, no_corpora, encoder, monkeypatch):
    """AppTest knows no st.App: it needs a script that calls main, and would run pages/ without it."""
    monkeypatch.setattr("streamlit.runtime.scriptrunner.script_runner._mpa_v1", runpy.run_path)
    client = SimpleNamespace(remote_ip="127.0.0.1", headers=[], cookies={})  # its own has no real address
    monkeypatch.setattr("streamlit.runtime.context._get_client_context", lambda: client)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # it would leave its script there
    (tmp_path / "pages").symlink_to(paths.ROOT / "pages")
    script = tmp_path / "visit.py"
    script.write_text(f"import runpy\nrunpy.run_path({str(paths.ROOT / 'app.py')!r})['main']()")

    def open_page(page="compare", corpus=None, models=ON_DA, **query):
        if corpus:
            monkeypatch.setenv(paths.CORPUS_SETTING, str(corpus))
        app = AppTest.from_file(script, default_timeout=300)
        return go(app, page, **models | query)

    return open_page


def go(app, page, **query):
    """By a link; or with no query, by the menu."""
    app.query_params, app._page_hash = query, calc_hash(page)
    return ran(app)


def ran(app):
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    assert app.title
    return app


def tab_of(app):
    return app.session_state["visit"]


def link_of(app):
    return links.query_of(tab_of(app).workspace, tab_of(app).page)


def open_tab(app, title):
    """Click the tab that is shown under this title. AppTest has no such action, so send what a browser would."""
    assert title in [tab.label for tab in app.tabs]
    (bar,), states = app.get("tab_container"), app._tree.get_widget_states()
    states.widgets.add(id=bar.proto.tab_container.id, string_value=title)
    app._run(states)
    assert not app.exception, app.exception[0].stack_trace
    return app


def widget(app, label):
    found = [
        each
        for each in app.main
        if getattr(each, "label", "").partition(" (about ")[0] == label and hasattr(each, "set_value")
    ]
    assert found, f"The page has no {label}"
    return found[0]


def change(app, label, value):
    widget(app, label).set_value(value)
    return ran(app)


def press(app, label):
    return change(app, label, True)


def html(app):
    return "".join(pieces(app, ""))


def pieces(app, holding):
    """The page's pieces of HTML that hold this text, apart from style sheets."""
    bodies = (element.proto.body for element in app.get("html"))
    return [body for body in bodies if holding in body and not body.startswith("<style")]


def layout(app):
    """Each element's place and kind. A browser rebuilds whatever changes place, and loses what was open or typed."""

    def below(block, place):
        for index, each in getattr(block, "children", {}).items():
            if each.type != "empty":
                yield (*place, index), each.type
                yield from below(each, (*place, index))

    return list(below(app.main, ()))


def said(app):
    """The page's sentences, without Markdown's escapes."""
    kinds = app.markdown, app.caption, app.info, app.success, app.warning, app.error, app.subheader
    return " ".join(each.value for kind in kinds for each in kind).replace("\\", "").replace("\u2060", "")


def upload(app, label, name, content):
    uploader = next(each for each in app.file_uploader if each.label.startswith(label))
    uploader.set_value((name, content if isinstance(content, bytes) else content.encode(), "text/csv"))
    return ran(app)
