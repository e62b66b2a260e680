"""A mark for tests of what a student sees, where a warning is a fault."""

import pytest

# The garbage collector may run during any test, and warn of what an earlier one left open.
warnings_fail = pytest.mark.filterwarnings(
    "error", "default::ResourceWarning", "default::pytest.PytestWarning"
)
