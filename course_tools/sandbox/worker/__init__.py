"""The untrusted side: the process that runs a student's code, and the pipe to it."""
