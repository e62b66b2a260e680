"""nbgrader's extension points, so that its commands and buttons do what `course` does."""
