"""All that knows Label Studio's API and formats."""
