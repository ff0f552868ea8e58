"""A local Label Studio with data and simulated annotators, for the demo, tests and benchmarks."""
