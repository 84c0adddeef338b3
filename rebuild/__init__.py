"""What rebuilds the shipped models and figures in models/. It is part of a checkout, and not of the wheel."""
