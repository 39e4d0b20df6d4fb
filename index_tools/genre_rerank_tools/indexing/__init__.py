"""Adds pages to an index of ours, and removes them."""
