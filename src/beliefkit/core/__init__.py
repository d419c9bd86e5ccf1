"""Bins, rules, draws and money. Pure: the clock and randomness are passed in."""
