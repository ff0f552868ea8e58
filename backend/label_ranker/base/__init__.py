"""What every other folder may use: settings, secrets, limits, locks and small helpers."""
