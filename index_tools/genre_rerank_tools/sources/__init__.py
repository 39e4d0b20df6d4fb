"""Readers for files, folders, CSV, JSON Lines, WARC and URLs."""
