"""An LMS's download into submitted/, and marks and feedback back into the LMS."""
