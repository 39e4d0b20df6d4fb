"""The files that `plugins new` writes."""
