"""Readers for files, folders, CSV, JSON Lines, web archives and URLs."""
