"""Records what real models reply to the data of the `regression` assignment."""
