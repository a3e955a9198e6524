"""How much Fenlei takes. Anything past these is refused."""

TEXT_CHARACTERS = 10_000
CATEGORY_CHARACTERS = 64
CATEGORIES = 500
