"""Resource Impact (Magnolini and Magnini): a measure of how useful a lexical resource is on a corpus."""
