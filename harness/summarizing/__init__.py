"""What a summarizer is, and its prompts. The bundled kinds are in `sumgate.summarizers`."""
