"""The lessons' questions. Each file has the name of its lesson, less the number."""
