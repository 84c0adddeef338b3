"""The recipes that rebuild everything in models/."""
