"""The speaker and the possible addressees of each "I" and "you" in a turn."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints, build_mask
from ...structure.turns.dialogue import split_name
from ...structure.turns.labels import CHAT_ROLES
from ..labels import Tag
from ..mentions import Kind, Person
from ..table import Discourse
from .candidates import get_roster, get_vocatives
from .generic import compute_genericity_features, mark_questions

# How many turns on each side count as the present exchange.
_WINDOW = 4
_MIN_NICKNAME_LENGTH = 3
# In characters.
_TURN_LENGTH_BOUNDS = 60, 160, 500
# By whether the participant has the previous turn, and the next.
_ROLES = {
    (True, True): "previous and next",
    (True, False): "previous",
    (False, True): "next",
    (False, False): "other",
}


class Addressee(NamedTuple):
    # A participant, or -1 and the row of a vocative that names none.
    participant: int
    vocative: int
    features: list[str]
    explanation: str


def find_own_speakers(discourse: Discourse) -> Ints:
    """Return, by mention, the participant whose own words it is in, or -1."""
    tokens, head = discourse.tokens, discourse.mentions.head
    turn, quotation = tokens.turn[head], tokens.quotation[head]
    # Some transcripts put every turn in quotation marks, and a user's span may be a quotation.
    is_own = (quotation < 0) | (quotation <= tokens.turns.body_starts[turn])
    is_own &= (turn >= 0) & ~tokens.is_speaker[head]
    return np.where(is_own, discourse.derive(get_roster).speaker[turn], -1)


class Conversation:
    """The turn-taking of a batch. It needs at least one turn."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse, self._roster = discourse, discourse.derive(get_roster)
        tokens, mentions = discourse.tokens, discourse.mentions
        self._speakers: list[int] = self._roster.speaker.tolist()
        self._turn_of: list[int] = tokens.turn[mentions.head].tolist()
        # Parsers often split a vocative from its sentence, so only punctuation counts.
        is_stop = tokens.tag == Tag.STOP
        self._token_sentences = is_stop.cumsum() - is_stop
        self._sentence_of: list[int] = self._token_sentences[mentions.head].tolist()
        self._is_own = discourse.derive(find_own_speakers) >= 0
        self._doc_participants: dict[int, list[int]] = {}
        for participant, (doc, _) in enumerate(self._roster.keys):
            self._doc_participants.setdefault(doc, []).append(participant)
        self._previous, self._next = self._find_neighbors(1), self._find_neighbors(-1)

    @cached_property
    def vocatives(self) -> dict[int, int]:
        """The participant that each vocative's row calls, or -1."""
        discourse, named = self._discourse, self._roster.named
        rows = (discourse.derive(get_vocatives) & self._is_own).nonzero()[0].tolist()
        called = {row: int(named[row]) if named[row] >= 0 else self._match(row) for row in rows}
        return {
            row: participant
            for row, participant in called.items()
            if participant != self._speakers[self._turn_of[row]]
            and (participant >= 0 or discourse.mentions.kind[row] == Kind.NAME)
        }

    def describe_you(self, row: int) -> list[str]:
        """Return the features that tell whether the "you" at `row` is any one addressee."""
        turn = self._turn_of[row]
        features = self._discourse.derive(compute_genericity_features)
        names = [name for name, column in features.items() if column[row]]
        _, item = self._discourse.tokens.turns.items[turn]
        # A long turn tends to be a monologue. A message or a chat, however long, is none.
        if item.is_message or item.speaker.name.lower() in CHAT_ROLES:
            return ["you", "turn length 0", "message", *names]
        length = bisect_left(_TURN_LENGTH_BOUNDS, item.end - item.body_start)
        return ["you", f"turn length {length}", *names]

    def list_addressees(self, row: int) -> list[Addressee]:
        """Return who the "you" at `row` may be, given that it is not generic."""
        turn = self._turn_of[row]
        speaker, recipients = self._speakers[turn], self._roster.recipients[turn]
        vocative, relation = self._find_vocative(row)
        called = self.vocatives.get(vocative, -1)
        neighbors = self._previous[turn], self._next[turn]
        previous, following = (self._speakers[i] if i >= 0 else -1 for i in neighbors)
        nearby = self._list_nearby_speakers(turn)
        if self._discourse.tokens.turns.items[turn][1].is_message:
            # A header states what turn-taking only suggests.
            nearby = [called] if called in recipients else recipients or nearby[:1]
            previous = following = nearby[0] if nearby else -1
        addressees = []
        for participant in dict.fromkeys([*nearby, *[called] * (vocative >= 0)]):
            role = _ROLES[participant == previous >= 0, participant == following >= 0]
            is_alone = nearby == [participant]
            features = ["the only other" if is_alone else f"{role}, of {min(len(nearby), 3)}"]
            if vocative >= 0:
                target = "this" if participant == called else "another"
                features.append(f"{target} {'name' if called < 0 else 'speaker'} called {relation}")
            if len(nearby) > 1 and participant >= 0:
                features += self._describe_exchange(row, participant, role)
            if vocative >= 0 and participant == called:
                explanation = "the person whom the speaker calls by name"
            elif participant in recipients:
                explanation = "the recipient of the message"
            else:
                explanation = "the addressee, by turn-taking"
            if participant != speaker:
                addressees.append(Addressee(participant, vocative, features, explanation))
        return addressees

    def _describe_exchange(self, row: int, participant: int, role: str) -> Iterator[str]:
        turn, sentence = self._turn_of[row], self._sentence_of[row]
        speaker, previous, following = self._speakers[turn], self._previous[turn], self._next[turn]
        first_sentence, last_sentence = self._sentence_ranges[turn]
        is_question = self._discourse.derive(mark_questions)[row]
        position = sentence == first_sentence, sentence == last_sentence
        if position[0] != position[1]:
            yield f"{role}, {'first' if position[0] else 'last'} sentence"
        if is_question:
            yield f"{role}, question"
        for side, other in (("previous", previous), ("next", following)):
            if other < 0 or self._speakers[other] != participant:
                continue
            for name, turns in self._turn_contents.items():
                if turns[other]:
                    yield f"{side} turn has {name}"
            if called := [self.vocatives[v] for v in self._turn_vocatives.get(other, ())]:
                yield f"{side} turn calls {'the speaker' if speaker in called else 'another'}"
            beyond = (self._previous if side == "previous" else self._next)[other]
            if beyond >= 0 and self._speakers[beyond] == speaker:
                yield f"{side} turn is between the speaker's"
        if (turn, participant) in self._discussed:
            yield "named in the third person"
        window = range(max(turn - _WINDOW, 0), turn)
        earlier = [i for i in window if self._speakers[i] == speaker and i in self._turn_vocatives]
        if earlier and self.vocatives[self._turn_vocatives[earlier[-1]][-1]] == participant:
            yield "called in an earlier turn"
        window = range(max(turn - _WINDOW, 0), min(turn + _WINDOW + 1, len(self._speakers)))
        yield f"nearby turns {min(sum(self._speakers[i] == participant for i in window), 3)}"

    def _find_vocative(self, row: int) -> tuple[int, str]:
        """Return the row of the vocative that bears most on `row` or -1, and where it is."""
        rows = self._turn_vocatives.get(self._turn_of[row], [])
        index = bisect_left(rows, row)
        adjacent = rows[max(index - 1, 0) : index + 1]
        for vocative in sorted(adjacent, key=lambda vocative: abs(vocative - row)):
            if self._sentence_of[vocative] == self._sentence_of[row]:
                return vocative, "in the sentence"
        if not adjacent:
            return -1, ""
        is_near = abs(self._sentence_of[adjacent[0]] - self._sentence_of[row]) <= 2
        return adjacent[0], ("earlier" if is_near else "long before") if index else "later"

    def _list_nearby_speakers(self, turn: int) -> list[int]:
        """Return the other speakers of the present exchange, nearest first."""
        speakers, previous, following = [], turn, turn
        for _ in range(_WINDOW - 1):
            previous = self._previous[previous] if previous >= 0 else -1
            following = self._next[following] if following >= 0 else -1
            speakers += [self._speakers[i] for i in (previous, following) if i >= 0]
        return [other for other in dict.fromkeys(speakers) if other != self._speakers[turn]]

    def _find_neighbors(self, step: int) -> list[int]:
        """Return each turn's nearest turn of another speaker: before it if `step` is 1."""
        speakers, keys = self._speakers, self._roster.keys
        neighbors = [-1] * len(speakers)
        for turn in range(len(speakers))[::step][1:]:
            speaker, other = speakers[turn], speakers[turn - step]
            if keys[speaker][0] == keys[other][0]:
                neighbors[turn] = neighbors[turn - step] if speaker == other else turn - step
        return neighbors

    def _match(self, row: int) -> int:
        """Return the only participant with a word that the vocative at `row` starts, or -1."""
        discourse, tokens = self._discourse, self._discourse.tokens
        head = discourse.mentions.head[row]
        doc = int(tokens.doc[head])
        word = discourse.docs[doc][tokens.index[head]].lower_
        matches = [
            participant
            for participant in self._doc_participants[doc]
            if len(word) >= _MIN_NICKNAME_LENGTH
            and any(part.startswith(word) for part in self._name_words[participant])
        ]
        return matches[0] if len(matches) == 1 else -1

    @cached_property
    def _name_words(self) -> list[tuple[str, ...]]:
        return [split_name(name) for _, name in self._roster.keys]

    @cached_property
    def _turn_vocatives(self) -> dict[int, list[int]]:
        rows: dict[int, list[int]] = {}
        for row in self.vocatives:
            rows.setdefault(self._turn_of[row], []).append(row)
        return rows

    @cached_property
    def _discussed(self) -> set[tuple[int, int]]:
        """Each turn and participant whose name it has other than as a vocative."""
        named = self._roster.named
        rows = (self._is_own & (named >= 0)).nonzero()[0].tolist()
        return {(self._turn_of[row], int(named[row])) for row in rows if row not in self.vocatives}

    @cached_property
    def _turn_contents(self) -> dict[str, Bools]:
        discourse = self._discourse
        mentions, turn = discourse.mentions, np.array(self._turn_of)
        columns = {
            "I": mentions.person == Person.I,
            "you": mentions.person == Person.YOU,
            "a question": discourse.derive(mark_questions),
        }
        return {
            name: build_mask(len(self._speakers), turn[column & self._is_own])
            for name, column in columns.items()
        }

    @cached_property
    def _sentence_ranges(self) -> list[list[int]]:
        tokens = self._discourse.tokens
        rows = np.stack([tokens.turns.body_starts, tokens.turns.ranges[1] - 1], axis=1)
        ranges: list[list[int]] = self._token_sentences.take(rows, mode="clip").tolist()
        return ranges
