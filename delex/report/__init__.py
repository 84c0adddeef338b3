"""Findings, written to a folder."""
