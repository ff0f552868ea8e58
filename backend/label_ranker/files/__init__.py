"""Users' files: from a saved table to features and labels, and back."""
