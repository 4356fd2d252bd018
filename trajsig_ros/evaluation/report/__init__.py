"""Figures, and the page that an evaluation writes."""
