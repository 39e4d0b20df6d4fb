"""Reads from a query's own words which genres it asks for."""
