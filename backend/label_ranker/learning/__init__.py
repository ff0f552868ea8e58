"""The `Learner`, and what it is given: tasks and a snapshot of their labels."""
