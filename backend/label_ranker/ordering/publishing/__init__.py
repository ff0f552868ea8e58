"""Gets an order into Label Studio.

`head` and `reserve` decide the priorities that we want and save them. `writes` then makes Label
Studio match what is saved, so a job that is killed at any line is finished by the next one.
"""
