"""Backends live in child processes, so that a crash or a hang is the verdict of one case."""
