"""Read and write the files that hold pairs."""
