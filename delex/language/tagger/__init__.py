"""The tagger, which finds and types names and gives nouns and verbs their supersenses."""
