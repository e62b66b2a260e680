"""Points out hand-ins that share something improbable. It never changes a mark."""
