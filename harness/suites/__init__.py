"""Suite files: read, checked and expanded."""
