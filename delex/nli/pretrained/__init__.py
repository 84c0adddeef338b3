"""Run pretrained Hugging Face networks: find them, split text into their pieces, and put adapters on them."""
