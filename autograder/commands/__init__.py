"""One module per `autograder` command; each defines a function named `command`."""
