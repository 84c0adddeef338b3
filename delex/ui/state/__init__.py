"""The one owner of a visitor's state, and of its form in the URL."""
