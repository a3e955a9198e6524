"""How much Fenlei takes. Anything past these is refused."""

TEXT_CHARACTERS = 10_000
CATEGORY_CHARACTERS = 64
CATEGORIES = 500
LAYER_EXAMPLES = 250_000  # As many as one import takes, so that an export can come back.
DICTIONARY_WORDS = 20_000
WORD_CHARACTERS = 32
LIST_ENTRIES = 500
LIST_ENTRY_CHARACTERS = 100

# Quotas for groups that no owner has approved.
GUEST_GROUPS = 2_000
GUEST_EXAMPLES = 2_000
GUEST_CHARACTERS = 200_000
GUEST_FILE_BYTES = 1_000_000
GUEST_UNPACKED_BYTES = 5_000_000
