"""nbgrader's settings for the Validate button in a student's workspace."""

from course_tools.plugins.validate import take_over_validate

take_over_validate()
