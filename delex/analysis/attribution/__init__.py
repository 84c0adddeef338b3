"""Which tokens a model relied on."""
