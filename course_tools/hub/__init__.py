"""The course on a JupyterHub: the hub's settings, and the server that each user gets."""
