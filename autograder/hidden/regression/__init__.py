"""The hidden checks of the follow-up assignment: the stated rules, on other inputs."""
