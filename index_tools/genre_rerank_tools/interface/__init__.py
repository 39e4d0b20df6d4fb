"""What the command line and the service share: how a preference is given, and replies in JSON."""
