"""The pretrained encoder that the tagger and the default models share."""
