"""Test whether a model still tells true claims from false ones without their evidence."""
