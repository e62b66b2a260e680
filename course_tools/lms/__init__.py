"""Canvas and Moodle: their downloads into submitted/, and marks back into their sheets."""
