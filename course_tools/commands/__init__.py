"""One module for each subcommand, holding a click command of the same name."""
