from sumgate.harness.text.remembering import remembered


def readings(texts):
    """How many of the texts are read again on a second pass."""
    read = []
    recalled = remembered(read.append)
    for text in texts * 2:
        recalled(text)
    return len(read) - len(texts)


def test_the_short_texts_of_a_whole_batch_are_read_once():
    assert readings([f"{number:3000}" for number in range(256)]) == 0


def test_few_long_texts_are_kept():
    books = [f"{number:500000}" for number in range(17)]
    assert (readings(books[:16]), readings(books)) == (0, 17)
