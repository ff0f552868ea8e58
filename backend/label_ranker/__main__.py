"""`python -m label_ranker` is the `label-ranker` command."""

from label_ranker.cli import main

main()
