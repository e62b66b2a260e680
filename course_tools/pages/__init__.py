"""HTML pages that work offline: a student's feedback, and the report on a class."""
