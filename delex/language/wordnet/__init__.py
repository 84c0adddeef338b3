"""Look up a word's supersenses, hypernyms and relations in tables compiled from WordNet."""
