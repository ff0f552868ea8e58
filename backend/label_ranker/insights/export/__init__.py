"""What an admin downloads: the labels, and the model."""
