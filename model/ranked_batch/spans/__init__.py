"""A light token-level model of labelled spans in texts: where it doubts, and what it would mark."""
