"""The course as a static website: a book to read, and a lab that runs in the browser."""
