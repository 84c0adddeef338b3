"""Widgets whose value lives in the workspace, so that it outlasts a change of page, Back and a reload.

Each takes the `name` of a setting of the current page, which is also its parameter in a link. A value that a
link gives and the widget does not offer is ignored.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.corpora.io.sources import Source
from delex.display.text import plain
from delex.errors import DelexError, settings_spelt
from delex.ui.setting_names import as_control
from delex.ui.state import links, visit
from delex.workspace import TypedPair, Values

T = TypeVar("T")
Number = TypeVar("Number", int, float)
Widget = Callable[..., Any]


def key(name: object) -> str:
    """A widget's key, which no other page can have."""
    return f"{visit.current().page}/{name}"


def get(name: str) -> Values | None:
    """A setting's values, or None if it is at its default."""
    return visit.workspace().get(visit.current().page, name)


def get_one(name: str) -> str | None:
    """The value of a setting that has only one."""
    return values[-1] if (values := get(name)) else None


def put(name: str, *values: object) -> None:
    """Change a setting. With no value, it returns to its default."""
    visit.workspace().set(visit.current().page, name, tuple(map(str, values)) or None)


def bound(name: str, value: T, on_change: Callable[[T], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and report a change to it."""
    arguments = _reporting(name, value, on_change)
    st.session_state[arguments["key"]] = value
    return arguments


def bound_text(name: str, text: str, on_change: Callable[[str], None]) -> dict[str, Any]:
    """The arguments that make a text box show `text`, and report a change to it.

    The text is only the box's first value, so that it cannot overtake typing.
    """
    return _reporting(name, text, on_change) | {"value": text}


def _reporting(name: str, value: T, on_change: Callable[[T], None]) -> dict[str, Any]:
    """A widget's key and callback.

    With each action the browser sends the values of all its widgets, even one that we have just changed and it
    has not yet drawn. That old value must not pass for the visitor's choice. So a value that does not come from
    the widget gets a new widget, and only what differs from a widget's last value is reported.
    """
    widgets, slot = visit.current().widgets, key(name)
    if slot not in widgets or widgets[slot].value != value:
        widgets[slot] = visit.DrawnWidget(value, widgets[slot].number + 1 if slot in widgets else 0)
    drawn = widgets[slot]
    own = f"{slot} #{drawn.number}"

    def report() -> None:
        if (new := st.session_state.get(own, drawn.value)) != drawn.value:
            drawn.value = new
            on_change(new)

    return {"key": own, "on_change": report}


def _keeping(name: str, default: T) -> Callable[[T], None]:
    """A callback that stores a setting's new value. Its default is not stored, so that links stay short."""
    return lambda new: put(name) if new == default else put(name, new)


def chosen(name: str, options: Iterable[T], default: T) -> T:
    """The option that a setting names. A setting holds an option's id, and never the title that is shown for it."""
    asked = get_one(name)
    return next((each for each in options if str(each) == asked), default) if asked else default


def one_of(
    widget: Widget,
    label: str,
    options: Iterable[T],
    name: str,
    default: T | None = None,
    title: Callable[[T], str] = str,
    **arguments: Any,
) -> T:
    """Draw a choice of one option, and return it.

    `widget` is a selectbox, a radio, a select slider or a segmented control. The default is the first.
    """
    options = list(options)
    if arguments.get("accept_new_options"):
        options = list(dict.fromkeys([*options, *cast(Iterable[T], get(name) or ())]))
    value = chosen(name, options, options[0] if default is None else default)
    if widget == st.segmented_control:
        arguments["required"] = True
    widget(label, options, format_func=title, **bound(name, value, lambda new: put(name, new)), **arguments)
    return value


def some_of(
    widget: Widget,
    label: str,
    options: Iterable[str],
    name: str,
    default: Sequence[str] = (),
    **arguments: Any,
) -> list[str]:
    """Draw a choice of several options, and return them.

    `widget` is a multiselect, or pills. A link writes "none of them" as one empty value.
    """
    options, asked = list(options), get(name)
    if arguments.get("accept_new_options"):
        options = list(dict.fromkeys([*options, *filter(None, asked or ())]))
    value = [each for each in dict.fromkeys(default if asked is None else asked) if each in options]
    if widget == st.pills:
        arguments["selection_mode"] = "multi"

    def keep(new: list[str]) -> None:
        put(name, *(() if new == list(default) else new or [""]))

    widget(label, options, **bound(name, value, keep), **arguments)
    return value


def text(label: str, name: str, default: str = "", **arguments: Any) -> str:
    """Draw a text box, and return its text."""
    value = default if (asked := get_one(name)) is None else asked
    st.text_input(label, **bound_text(name, value, _keeping(name, default)), **arguments)
    return value


def toggle(label: str, name: str, default: bool = False, **arguments: Any) -> bool:
    """Draw a switch, and return whether it is on."""
    value = chosen(name, (True, False), default)
    st.toggle(label, **bound(name, value, _keeping(name, default)), **arguments)
    return value


def whole_number(label: str, name: str, default: int, least: int, most: int) -> int:
    """Draw a box for a whole number, and return it."""
    (value,) = _numbers(name, [default], least, most)
    st.number_input(label, least, most, **bound(name, value, lambda new: put(name, new)))
    return value


def between(
    label: str, name: str, least: Number, most: Number, **arguments: Any
) -> tuple[Number, Number] | None:
    """Draw a slider for a range, and return that range, or None while it is the whole range."""
    low, high = _numbers(name, [least, most], least, most)

    def keep(new: tuple[Number, Number]) -> None:
        put(name, *(() if new == (least, most) else new))

    st.slider(label, least, most, (least, most), **bound(name, (low, high), keep), **arguments)
    return None if (low, high) == (least, most) else (low, high)


def tabs(
    ids: Iterable[str], name: str, titles: Mapping[str, str] | None = None
) -> tuple[str, DeltaGenerator]:
    """Draw tabs, and return the open one's id and container.

    Links hold the id. A tab is shown under its id, unless `titles` gives it another title.
    """
    ids = list(ids)
    shown = [(titles or {}).get(each, each) for each in ids]
    place = ids.index(chosen(name, ids, ids[0]))
    containers = st.tabs(shown, **bound(name, shown[place], lambda new: put(name, ids[shown.index(new)])))
    return ids[place], containers[place]


def on_select(name: str, keep: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a table or a chart report its selection. An arrival clears the selection."""
    own = key(f"{name} {visit.current().arrivals}")
    return {"key": own, "on_select": lambda: keep(st.session_state[own]["selection"])}


def on_event(name: str, event: str, handle: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a custom component report an event, with the value that it sent."""
    own = key(name)

    def report() -> None:
        if (value := st.session_state[own].get(event)) is not None:
            handle(value)

    return {"key": own, f"on_{event}_change": report}


def component_state(name: str, field: str) -> tuple[Any, dict[str, Any]]:
    """The value that a custom component last gave to a field, and the arguments that let it give one."""
    own = key(name)
    return st.session_state.get(own, {}).get(field), {"key": own, f"on_{field}_change": lambda: None}


def upload(label: str, name: str, take: Callable[[Source], None]) -> None:
    """Draw an uploader that hands its file to `take` and is empty again, or says why `take` refused the file."""
    extras, slot = visit.current().extras, key(name)
    taken, problem = extras.get(slot, (0, ""))
    own = f"{slot} {taken} {visit.current().arrivals}"

    @settings_spelt(as_control)  # a callback runs before the page does
    def hand_over() -> None:
        extras[slot] = taken + 1, ""
        try:
            if file := st.session_state[own]:
                take(_received(file))
        except DelexError as error:
            extras[slot] = taken + 1, str(error)

    _state_upload_limit()
    st.file_uploader(label, key=own, on_change=hand_over)
    if problem:
        st.error(plain(problem), icon=":material/error:")


def upload_several(label: str, name: str, take: Callable[[list[Source]], None]) -> None:
    """Draw an uploader that hands several files to `take`.

    `take` hears of all the files in the uploader, whenever one is added or removed.
    """
    own = key(f"{name} {visit.current().arrivals}")

    def hand_over() -> None:
        take([_received(file) for file in st.session_state[own]])

    _state_upload_limit()
    st.file_uploader(label, accept_multiple_files=True, key=own, on_change=hand_over)


def _received(file: Any) -> Source:
    """An uploaded file as a source. From now on, this browser's links hold no text."""
    visit.workspace().kept.has_uploaded = True
    return Source(Path(file.name), file.getvalue())


def _state_upload_limit() -> None:
    """Put the true limit in place of Streamlit's own line, which rounds 600 MB up to 1 GB."""
    line = "[data-testid=stFileUploaderDropzoneInstructions] span"
    limit = st.get_option("server.maxUploadSize")
    st.html(
        f"<style>{line} {{ font-size: 0; }} "
        f'{line}::after {{ content: "Up to {limit:,} MB per file"; font-size: 0.875rem; }}</style>'
    )


def page_link(
    page: str,
    label: str,
    icon: str = ":material/open_in_new:",
    pair: TypedPair | None = None,
    afresh: bool = False,
    **settings: str,
) -> None:
    """Draw a link to another page that takes the workspace along, with this pair and these parameters.

    With `afresh`, the page's other settings return to their defaults.
    """
    workspace = visit.workspace()
    query = links.view_of(workspace, page)
    if afresh:
        query = links.without_settings(query)
    if pair:
        query = links.with_pair(query, pair)
    query |= {name: [value] for name, value in settings.items()}
    st.page_link(
        f"pages/{page}.py", label=label, icon=icon, query_params=links.withheld(workspace.kept, query)
    )


def _numbers(name: str, default: list[Number], least: Number, most: Number) -> list[Number]:
    with suppress(ValueError):
        numbers = sorted(map(type(least), get(name) or ()))
        if len(numbers) == len(default) and all(least <= number <= most for number in numbers):
            return numbers
    return default
