"""What `simulate` and `advise` found, as text, JSON and pictures."""
