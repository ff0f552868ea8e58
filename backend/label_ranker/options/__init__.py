"""What an admin chooses for a project, and how that is kept in Label Studio."""
