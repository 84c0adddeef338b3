"""What all commands share: their flags, and how they print messages and progress."""
