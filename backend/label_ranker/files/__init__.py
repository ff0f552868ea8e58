"""Reads users' tables and exports for the commands on a file, and writes tables back."""
