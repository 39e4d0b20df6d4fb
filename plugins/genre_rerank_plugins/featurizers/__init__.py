"""Built-in featurizers, one a file."""
