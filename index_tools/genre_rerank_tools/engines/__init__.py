"""The embedded engine and the servers, behind one interface."""
