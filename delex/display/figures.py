"""A chart as SVG or PDF, drawn with no browser and no network."""

import re
from contextlib import suppress
from typing import Any

import vl_convert

from delex.display.charts import INK, Chart
from delex.errors import DelexError

_FONT = "Helvetica, Arial, Liberation Sans, sans-serif"
_WIDTH = 480  # of the plot, in pixels, unless the chart sets its own
_STEP = 115  # of a category along the x axis
_TEXT = {"labelColor": INK, "titleColor": INK, "labelFontSize": 12, "titleFontSize": 12}
_LINES = {"domainColor": INK, "tickColor": INK, "gridColor": INK, "gridOpacity": 0.12, "domainOpacity": 0.4}
_THEME = {
    "background": "transparent",
    "font": _FONT,
    "view": {"stroke": None, "continuousWidth": _WIDTH, "discreteWidth": {"step": _STEP}},
    "axis": _TEXT | _LINES | {"titleFontWeight": "normal", "titlePadding": 8},
    "legend": _TEXT,
    "header": _TEXT,
    "title": {"color": INK},
}
_UNDRAWABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def to_svg(chart: Chart) -> str:
    """Draw a chart as SVG. Its text and lines take the colour of the text around it. Alone, they are black."""
    spec = _drawable(chart.to_dict(validate=False)) | {"config": _THEME}
    # On a few labels, such as "constructor", Vega fails or gives a blank picture.
    with suppress(ValueError):
        if "role-mark" in (svg := vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])):
            return svg
    raise DelexError("One of its labels cannot be drawn. Rename that label.")


def to_pdf(svg: str) -> bytes:
    """Convert a chart's SVG to PDF."""
    return vl_convert.svg_to_pdf(svg)


def _drawable(part: Any) -> Any:
    """Replace a chart's characters that XML forbids: the converter aborts the whole process as it measures one."""
    if isinstance(part, dict):
        return {_drawable(key): _drawable(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_drawable, part))
    return _UNDRAWABLE.sub("\ufffd", part) if isinstance(part, str) else part
