"""From what annotators see of a task to the numbers that are ranked."""
