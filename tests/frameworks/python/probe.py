"""What the generated apps import, to record what a request met."""

ran = []
answered = []


def passed(guard):
    ran.append(guard)


def answer(word):
    answered.append(word)
    return word
