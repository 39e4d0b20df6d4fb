"""Shows a person where one model is unsure, and where two models differ."""
