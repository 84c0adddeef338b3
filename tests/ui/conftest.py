from tests.ui.driving import visit  # noqa: F401
