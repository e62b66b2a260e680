"""A student's workspace: their own copy of the lessons and assignments, open in JupyterLab."""
