"""The default judge, whose models run in this process."""
