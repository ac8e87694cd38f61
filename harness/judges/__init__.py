"""Judges: is this statement supported by this text?"""
