"""What an admin reads of a project, or takes out of it."""
