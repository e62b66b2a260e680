"""The `course` command: workspace, grading, LMS files, feedback and report."""
