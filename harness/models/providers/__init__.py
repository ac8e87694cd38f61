"""Hosted models: one wire format a file, and what they share."""
