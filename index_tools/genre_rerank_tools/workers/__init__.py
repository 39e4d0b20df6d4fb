"""Child processes with time and memory limits, so that one bad page costs that page alone."""
