"""`course mark`: the page on which written answers are marked and held marks are settled."""
