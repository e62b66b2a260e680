"""An instructor's course folder: starting one, and what leaves it for students."""
