"""Examples for conversation tests to start from, and ways to teach them."""

FRUIT = ["red apple", "green apple", "ripe banana", "sweet pear"]
CITIES = ["London bridge", "London tower", "Paris metro", "Berlin wall"]
TOPICS = {"fruit": FRUIT, "city": CITIES}


def pairs(examples):
    return {(category, text) for category, texts in examples.items() for text in texts}


async def teach(teacher, examples=TOPICS):
    for category, texts in examples.items():
        for text in texts:
            await teacher.says(f"/teach {category} {text}")


async def import_file(teacher, name, data, caption="/import"):
    preview = await teacher.sends_file(name, data, caption)
    return await teacher.presses(preview, "Import")


def numbered(count, word="item"):
    """A list with so many different lines."""
    return "\n".join(f"{word} number {number}" for number in range(count))


def label_of(reply):
    return reply.text.split()[0].rstrip(":")
