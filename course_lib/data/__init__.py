"""The course's data sets, and reading a table of your own."""
