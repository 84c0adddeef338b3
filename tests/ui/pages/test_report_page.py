"""The Report page writes up the visitor's models and corpus. Its download is tested in the browser."""

from tests.ui.driving import change, press, ran, said, upload


def test_a_report_follows_the_chosen_models_and_outlasts_a_rerun(visit, write):
    rows = "".join(
        f"The {n} <b>cats</b> won.,They won {n}.,{'supports' if n < 9 else 'refutes'}\n" for n in range(12)
    )
    app = visit("report", write("mine.csv", "claim,evidence,label\n" + rows))
    assert "first look" in said(app) and "is right on" in said(app)
    assert app.get("vega_lite_chart") and not app.get("download_button")
    upload(app, "As the second model", "*mine*.csv", "prediction\n" + "supports\n" * 12)
    text = said(ran(press(app, "Write the report")))
    assert "*mine*.csv is right on 75.0%" in text
    assert "*mine*.csv is a file of predictions" in text
    assert [each.proto.label for each in app.get("download_button")] == ["Download the report"]
    assert "*mine*.csv is" not in said(change(app, "First model alone", True))
    assert not app.get("download_button")
    assert "*mine*.csv is" not in said(press(app, "Write the report"))
