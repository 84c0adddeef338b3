"""The analyses that pages and commands run on models and corpora. Each returns plain records."""
