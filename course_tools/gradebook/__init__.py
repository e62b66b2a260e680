"""Marks: nbgrader's database, the record beside it, and the `Result` that is read from both."""
