"""Strokes in text tables, arrays and other trackers' exports: one module a format or step."""
