"""Position studies: where in its texts a summarizer loses facts."""
