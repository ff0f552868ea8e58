"""Sets how many people answer each task.

`maximum` changes the project as a whole. `wanted` then decides which tasks need another vote, and
`writes` keeps those open.
"""
