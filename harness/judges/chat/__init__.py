"""A chat model as judge. Each kind of question has its prompt and its reading in one file."""
