"""The kinds of model, a module each. Every module here is loaded, and must define FAMILY."""
