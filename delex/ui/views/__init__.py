"""The parts of single pages: a module or folder for each."""
