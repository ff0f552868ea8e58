"""A project's connection: making it, watching it, pausing it and ending it."""
