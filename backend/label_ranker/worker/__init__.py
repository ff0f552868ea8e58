"""The worker process and its three jobs: the round, the supply job and the review job."""
