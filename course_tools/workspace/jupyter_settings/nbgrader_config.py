"""nbgrader's settings for the Validate button in a student's workspace."""

c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.KernelManager.transport_encryption = "auto"
