"""Texts whose facts sit at known places."""
