"""For practitioners: a command-line harness for real models."""
