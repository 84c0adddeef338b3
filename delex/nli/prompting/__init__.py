"""Ask a language model for a verdict, here or on a server: its prompt, the calls, and its replies."""
