"""Loads a learner's functions from earlier lessons, or stand-ins for those that are missing."""
