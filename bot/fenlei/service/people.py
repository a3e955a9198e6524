"""Owners, teachers and everyone's preferences, and the options that owners set in chat."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from fenlei import limits
from fenlei.catalogue import Refusal, excerpt
from fenlei.service import codec
from fenlei.service.profiles import ProfileRevision
from fenlei_storage import Database, people


class Role(StrEnum):
    OWNER = "owner"
    TEACHER = "teacher"


@dataclass(frozen=True, slots=True)
class Person:
    role: Role | None = None
    name: str = ""  # Kept only with a role, so that owners can tell teachers apart.
    language: str | None = None
    connected: int | None = None  # The group that their private chat manages.


@dataclass(frozen=True, slots=True)
class Invitation:
    role: Role


class People:
    def __init__(
        self, database: Database, revision: ProfileRevision, configured_owners: frozenset[int]
    ) -> None:
        self.private_labels = True
        self._database = database
        self._revision = revision
        self._configured_owners = configured_owners
        self._known: dict[int, Person] = {}

    async def refresh(self) -> None:
        async with self._database.read() as connection:
            profiles = await people.profiles(connection)
            self.private_labels = await people.option(connection, "private_labels") is not False
        self._known = {user: codec.load(Person, profile) for user, profile in profiles.items()}

    def get(self, user_id: int) -> Person:
        return self._known.get(user_id) or Person()

    def having(self, role: Role) -> dict[int, Person]:
        return {user: person for user, person in self._known.items() if person.role is role}

    def owners(self) -> frozenset[int]:
        """The settings have the last word: they replace an owner who came by the link."""
        return self._configured_owners or frozenset(self.having(Role.OWNER))

    def is_owner(self, user_id: int, person: Person | None = None) -> bool:
        if self._configured_owners:
            return user_id in self._configured_owners
        return (person or self.get(user_id)).role is Role.OWNER

    def teaches_shared(self, user_id: int) -> bool:
        return self.is_owner(user_id) or self.get(user_id).role is Role.TEACHER

    async def change(self, user_id: int, **changes: Any) -> Person:
        async with self._database.write() as transaction:
            person = replace(self.get(user_id), **changes)
            await people.save(transaction.connection, user_id, codec.dump(person))
            await self._revision.advance()
            transaction.after_commit.append(lambda: self._known.update({user_id: person}))
        return person

    async def erase(self, user_id: int) -> None:
        async with self._database.write() as transaction:
            await people.erase(transaction.connection, user_id)
            await self._revision.advance()
            transaction.after_commit.append(lambda: self._known.pop(user_id, None))
            transaction.erases = True

    async def set_private_labels(self, allowed: bool) -> None:
        async with self._database.write() as transaction:
            await people.set_option(transaction.connection, "private_labels", allowed)
            await self._revision.advance()
            transaction.after_commit.append(lambda: setattr(self, "private_labels", allowed))

    async def words(self) -> list[str]:
        """The owners' own terms for jieba's dictionary."""
        async with self._database.read() as connection:
            return await people.option(connection, "words") or []

    async def change_words(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> list[str]:
        async with self._database.write() as transaction:
            words = sorted({*await self.words(), *add}.difference(remove))
            if len(words) > limits.DICTIONARY_WORDS:
                raise Refusal("words-too-many", limit=limits.DICTIONARY_WORDS)
            if len(longest := max(words, key=len, default="")) > limits.WORD_CHARACTERS:
                raise Refusal("word-too-long", word=excerpt(longest), limit=limits.WORD_CHARACTERS)
            await people.set_option(transaction.connection, "words", words)
        return words
