"""From many people's votes to one label a task, and what the votes say of the people."""
