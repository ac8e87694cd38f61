"""Chat models, and the local encoders that judges and metrics use."""
