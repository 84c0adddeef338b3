"""The paper's two networks over word vectors, and their input."""
