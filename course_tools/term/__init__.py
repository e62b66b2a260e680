"""The term at a glance: every student against every assignment."""
