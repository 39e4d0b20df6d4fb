"""Genre in a search engine: storing scores with documents, and ranking by them."""
