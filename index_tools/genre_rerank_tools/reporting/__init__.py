"""What `evaluate` shows: JSON, tables for the terminal, and a page of HTML."""
