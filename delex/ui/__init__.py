"""What all pages share: a visitor's state, the shell around a page, and widgets."""
