"""Short-lived nodes through which commands talk to the running ones."""
