"""An assignment's folder in source/: reading it, and making the students' version."""
