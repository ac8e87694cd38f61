# Studies are slow, and the examples fail on purpose or need a key. Name one to `sumgate run` it.
collect_ignore = ["studies", "examples"]
