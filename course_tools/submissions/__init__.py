"""What a student handed in: finding it, reading it and repairing it."""
