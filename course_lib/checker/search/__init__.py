"""Looks for one or two small edits that would make a student's own function right."""
