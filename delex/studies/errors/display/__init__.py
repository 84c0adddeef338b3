"""The errors of two models, as sentences, tables, charts and HTML."""
