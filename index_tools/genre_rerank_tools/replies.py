from genre_rerank_tools.interface.replies import classification, palette_description

__all__ = ["classification", "palette_description"]
