"""The hidden checks of the five core lessons: the stated rules, on generated inputs."""
