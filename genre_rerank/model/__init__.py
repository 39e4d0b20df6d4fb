"""A trained model: what it is made of, how it scores a page, and how it is stored."""
