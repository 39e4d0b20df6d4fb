"""Scores a user's live index in place, and says how far that has come.

A run has three steps: a survey of the mappings and a sample, a census of every document, and a
sweep over the pages that are due. Whatever could do harm is refused before the sweep.
"""
