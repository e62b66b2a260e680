"""Turns submissions into verdicts, on all cores."""
