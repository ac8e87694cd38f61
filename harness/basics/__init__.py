"""What every layer needs: errors, files, progress, and the loading of users' code."""
