"""Resource Impact (Magnolini and Magnini): what a lexical resource is worth to a corpus."""
