"""What pages and commands compute from models and corpora, as plain records."""
