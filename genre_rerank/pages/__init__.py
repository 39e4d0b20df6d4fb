"""A page and the cached views that featurizers share."""
