"""The default method's classifier: shortlist, ranking, confidence and rejection rules."""
