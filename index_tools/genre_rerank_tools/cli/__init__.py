"""The command line. Commands import what only they need as they run, to keep start-up short."""
