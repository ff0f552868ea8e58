"""How many labels `auto` saves, against random order and the peers."""
