"""The model interface, model folders, and the families of models."""
