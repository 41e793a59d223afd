"""Topics from sentence embeddings. The libraries of the `embeddings` extra load on first use."""
