"""The built-in plugins. They are found through entry points, exactly as yours are."""
