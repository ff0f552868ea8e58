"""Replays labelled data to measure ways of ordering it: arrays in, numbers out."""
