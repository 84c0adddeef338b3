"""What pages and commands compute from models, as plain records."""
