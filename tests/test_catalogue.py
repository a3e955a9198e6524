import ast
import re
import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest

import fenlei
from fenlei.catalogue import LANGUAGES, Phrase, entries, lines, paragraphs, shortened
from fenlei.telegram import routes
from tests.fake_telegram.markup import formatted

SOURCE = Path(fenlei.__file__).parent
each_language = pytest.mark.parametrize("language", LANGUAGES)


def templates(language):
    for key, entry in entries(language).items():
        for template in entry.values() if isinstance(entry, dict) else [entry]:
            yield key, template


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def placeholders_by_key(language):
    found = {key: set() for key in entries(language)}
    for key, template in templates(language):
        found[key] |= placeholders(template)
    return found


@pytest.fixture(scope="module")
def code():
    trees = (ast.parse(file.read_text("utf-8")) for file in SOURCE.rglob("*.py"))
    return [node for tree in trees for node in ast.walk(tree)]


def phrases_made_in(code):
    """The key and the arguments' names of each call that spells them out."""
    for node in code:
        match node:
            case ast.Call(
                func=ast.Name("Phrase" | "Refusal" | "Unusable" | "Ambiguous"),
                args=[ast.Constant(key), *_],
            ):
                yield key, {keyword.arg for keyword in node.keywords}


def keys_built_by(f_string):
    """A pattern for what an f-string such as `f"duration-{unit}"` can give."""
    fixed = [part.value if isinstance(part, ast.Constant) else None for part in f_string.values]
    if not re.search("[a-z]-|-[a-z]", "".join(filter(None, fixed))):
        return "$^"
    return "".join(re.escape(part) if part else "[a-z0-9-]+" for part in fixed)


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_translation_has_the_same_entries_and_placeholders(language):
    assert placeholders_by_key(language) == placeholders_by_key("en")


@each_language
def test_no_key_is_in_two_files(language):
    files = (SOURCE / "catalogue" / language).glob("*.toml")
    keys = Counter(key for file in files for key in tomllib.loads(file.read_text("utf-8")))
    assert [key for key, count in keys.items() if count > 1] == []


@each_language
def test_plural_entries_have_both_forms(language):
    plurals = [entry for entry in entries(language).values() if isinstance(entry, dict)]
    assert [entry for entry in plurals if entry.keys() != {"one", "other"}] == []


@each_language
def test_every_template_is_html_that_telegram_takes(language):
    for key, template in templates(language):
        markup = template.format_map(dict.fromkeys(placeholders(template), 1))
        assert formatted(markup, "HTML")[0], key


def test_every_phrase_in_the_code_has_its_entry_and_all_its_arguments(code):
    needed = placeholders_by_key("en")
    for key, given in phrases_made_in(code):
        assert key in needed
        assert None in given or needed[key] <= given, key


def test_every_entry_is_used(code):
    spelled = {node.value for node in code if isinstance(node, ast.Constant)}
    built = "|".join({keys_built_by(node) for node in code if isinstance(node, ast.JoinedStr)})
    assert [
        key for key in entries("en") if key not in spelled and not re.fullmatch(built, key)
    ] == []


@each_language
def test_commands_and_help_sections_match_their_entries(language):
    described = {key for key in entries(language) if key.startswith("command-")}
    assert described - {"command-unknown"} == {f"command-{name}" for name in routes.COMMANDS}
    assert {f"help-{route.section}" for route in routes.COMMANDS.values()} <= entries(
        language
    ).keys()


def test_renamed_commands_are_renamed_in_templates_but_not_in_users_text():
    phrase = Phrase("category-unknown", category="/categories")
    markup = phrase.html("en", {"categories": "kinds", "code": "oops"})
    assert markup == "There is no category <code>/categories</code> here. /kinds lists them."


def test_phrases_join_into_lines_paragraphs_and_shortened_lists():
    on, off = Phrase("on"), Phrase("off")
    assert paragraphs(lines(on, None, off), None, on).plain() == "on\noff\n\non"
    assert shortened([on, off], 2).plain() == "on\noff"
    assert shortened([on], 1201).plain() == "on\n…and 1,200 more"
