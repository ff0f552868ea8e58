"""The review list, in which an admin settles doubtful labels."""
