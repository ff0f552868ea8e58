"""What a running backend is made of: its processes, job queues and shared storage."""
