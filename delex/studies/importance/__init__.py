"""Find which kinds of token a model relies on, and test whether those scores can be believed."""
