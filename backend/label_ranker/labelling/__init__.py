"""What a labelling config shows and asks, and how its tasks and annotations are read."""
