"""The runs that rebuild the shipped models and figures."""
