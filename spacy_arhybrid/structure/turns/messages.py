"""The turns of emails and letters: headers, quoted replies, salutations and signatures."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .dialogue import Participant, Turn
from .labels import PERSON_KINDS, LabelClassifier, LabelKind

_CLOSING = (
    r"(?:(?:with )?(?:best|kind|warm|warmest|many) )?(?:regards|wishes|thanks)|(?:all the )?best"
    r"|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?|yours|cheers|love|warmly|respectfully"
    r"|thanks again|thanks in advance|thank you|take care|talk soon|cordially"
)
_CLOSING_LINE = re.compile(rf"(?:(?:{_CLOSING})[,.!]?|--)\Z|(?:{_CLOSING}), ", re.IGNORECASE)
# A search for a line break is several times faster than one for "^".
_MARKER = re.compile(
    rf"\n[> \t*\ufeff]*+(?:from:|--\s|(?:{_CLOSING}|dear|hi|hello|hey)\b)", re.IGNORECASE
)
_LINE = re.compile(r"^(?P<quotes>[> \t\ufeff]*+)(?P<content>.*)", re.MULTILINE)
_HEADER = re.compile(r"\**(?P<key>[A-Za-z][A-Za-z-]{1,30}):\**[ \t]*")
_HEADER_KEYS = frozenset("from to cc bcc subject date sent re importance attachments".split())
_DATE_END = r".*\d(?:[ \u202f]?[AP]M)?(?: ?[A-Z]{3,4}| ?[+-]\d{4})?,?|[^,]*,|\w+"
_ATTRIBUTION = re.compile(
    rf"(?:On (?:{_DATE_END})\s[\s>]*)?"
    r"(?P<sender>[^\s<>,][^<>,]*?[\s>]*(?:<[^<>]*>)?),?\s[\s>]*wrote:\Z"
)
# By whether a name may hold a comma.
_ADDRESS = [
    re.compile(
        rf'(?:"(?P<quoted>[^"]+)"|(?P<name>[^\s"<>\[(,;](?:(?! and )[^"<>\[(;\r\n{comma}])*))?'
        r"\s*(?:[<\[(](?P<address>[^<>\[\]()]+)[>\])])?(?:\s*and )?"
    )
    for comma in (",", "")
]
_GREETING = re.compile(r"(?:My dear|Dear(?:est)?|Hi|Hello|Hey|Thanks)\b")
_SALUTATION = re.compile(r"(?:My dear|Dear(?:est)?|Hi|Hello|Hey)\b[^,:!?]{0,40}[,:]\Z")
_MESSAGE_END = re.compile(r"\s*(?:\Z|>|On |From:|---)")
_SIGNED_NAME = re.compile(
    r"[-–—]? ?(?P<name>[^\W\d_][\w.'’-]*(?: [^\W\d_][\w.'’-]*){0,3})(?:\Z|,| \|)"
)
_POSTSCRIPT = re.compile(r"P\.? ?S\b")
_MAX_LINE_LENGTH, _MAX_NAME_LINE_LENGTH = 200, 80
_MAX_HEADER_LINES, _MAX_BLANK_LINES = 40, 3
# Each turn of a message repeats its recipients, so an unbounded list would be quadratic.
MAX_RECIPIENTS = 100
# A text with only a signature is one message if it is short, and ends soon after the name.
_MAX_UNMARKED_LENGTH, _MAX_SIGNATURE_LENGTH = 5000, 300


class _Line(NamedTuple):
    start: int
    # The number of ">" before the content.
    depth: int
    content_start: int
    content: str

    @property
    def end(self) -> int:
        return self.content_start + len(self.content)


@dataclass(eq=False)
class _Message:
    sender: Participant | None = None
    recipients: tuple[Participant, ...] = ()
    # The message that quotes this one, and the first that this one quotes.
    reply: _Message | None = None
    original: _Message | None = None
    has_header: bool = False
    has_salutation: bool = False
    is_signed: bool = False
    # The start, the start of the body, and the end of each of its turns.
    ranges: list[list[int]] = field(default_factory=list)


def find_message_turns(text: str, classify: LabelClassifier) -> list[Turn]:
    """Return the turns of the messages in `text`, if it names the sender of any."""
    if "wrote:" not in text and not _MARKER.search(f"\n{text}"):
        return []
    reader = _ThreadReader(text, classify)
    messages = reader.read_messages()
    for message in messages:
        message.sender = message.sender and reader.get_named(message.sender)
        message.recipients = tuple(map(reader.get_named, message.recipients[:MAX_RECIPIENTS]))
    # A reply or a quote without a name is still another person's than the message beside it.
    speakers = {
        message: message.sender or Participant("")
        for message in messages
        if message.sender or any(m and m.sender for m in (message.reply, message.original))
    }
    for message in speakers:
        if not message.sender and message.reply and len(message.reply.recipients) == 1:
            speakers[message] = message.reply.recipients[0]
    turns = []
    for message, speaker in speakers.items():
        other = message.reply or message.original
        recipients = message.recipients or ((speakers[other],) if other in speakers else ())
        turns += [
            Turn(speaker, start, body_start, end, recipients, is_message=True)
            for start, body_start, end in message.ranges
        ]
    return sorted(turns, key=lambda turn: turn.start)


class _ThreadReader:
    """Assigns each line to a message. Each depth of quotation has one current message."""

    def __init__(self, text: str, classify: LabelClassifier) -> None:
        self._text, self._classify = text, classify
        self._lines = [
            _Line(m.start(), m["quotes"].count(">"), m.start("content"), m["content"].rstrip())
            for m in _LINE.finditer(text)
        ]
        self._messages: list[_Message] = []
        self._current: dict[int, _Message] = {}
        self._latest: _Message | None = None
        self._address_names: dict[str, str] = {}

    def get_named(self, participant: Participant) -> Participant:
        """Return `participant` with the name that the text gives to its address, if any."""
        name = self._address_names.get(participant.name.lower(), participant.name)
        return Participant(name, participant.label)

    def read_messages(self) -> list[_Message]:
        index = 0
        while index < len(self._lines):
            if self._lines[index].content:
                # Each method returns the number of lines that it consumed.
                index += (
                    self._read_headers(index)
                    or self._read_attribution(index)
                    or self._read_body_line(index)
                )
            else:
                index += 1
        return self._messages

    def _read_headers(self, index: int) -> int:
        first = self._lines[index]
        if not (match := _HEADER.match(first.content)) or match["key"].lower() not in _HEADER_KEYS:
            return 0
        values: dict[str, tuple[int, int]] = {}
        block: list[_Line] = []
        key = ""
        for line in self._lines[index : index + _MAX_HEADER_LINES]:
            match = _HEADER.match(line.content)
            if match and line.depth == first.depth and _is_header_key(match["key"], values):
                key = match["key"].lower()
                values[key] = line.content_start + match.end(), line.end
            elif line.content and not line.depth and line.content_start > line.start and block:
                # An indented line continues the header before it.
                values[key] = values[key][0], line.end
            else:
                break
            block.append(line)
        sender = next(self._parse_addresses(*values.get("from", (0, 0)), is_list=False), None)
        # "From: Paris" over "To: Rome" is a journey.
        has_address = "@" in self._text[first.start : block[-1].end]
        if not sender:
            return 0
        is_person = self._classify(sender.name) is LabelKind.NAME
        is_person |= " " in sender.name and self._is_person(sender.name)
        if not ("subject" in values or has_address or is_person):
            return 0
        recipients = tuple(self._parse_addresses(*values.get("to", (0, 0)), is_list=True))
        message = self._open_message(first.depth, _Message(sender, recipients, has_header=True))
        self._add_range(message, first.start, block[-1].end, block[-1].end)
        return len(block)

    def _read_attribution(self, index: int) -> int:
        """Read "On Monday, Anna wrote:", which mail programs may wrap over two lines."""
        first = self._lines[index]
        is_wrapped = first.content.startswith("On ") and not first.content.endswith("wrote:")
        line_count = 2 if is_wrapped and index + 1 < len(self._lines) else 1
        last = self._lines[index + line_count - 1]
        if not last.content.endswith("wrote:") or last.end - first.start > _MAX_LINE_LENGTH:
            return 0
        match = _ATTRIBUTION.match(self._text, first.content_start, last.end)
        if not match or (following_index := self._find_next_index(index + line_count)) < 0:
            return 0
        following = self._lines[following_index]
        is_quoted = following.depth > first.depth
        sender = next(self._parse_addresses(*match.span("sender"), is_list=False), None)
        # Without ">", only a time or an address tells it from "In 1920 Woolf wrote:".
        if not sender or not (is_quoted or re.search(r"@|\d:\d\d", match[0])):
            return 0
        if "@" not in match["sender"] and not self._is_person(sender.name):
            return 0
        reply = self._current.get(first.depth) or self._open_message(first.depth, _Message())
        message = _Message(sender, reply=reply, has_header=True)
        reply.original = reply.original or message
        self._open_message(following.depth, message)
        self._add_range(message, first.start, last.end, last.end)
        return line_count

    def _read_body_line(self, index: int) -> int:
        line = self._lines[index]
        message, is_salutation = self._current.get(line.depth), _SALUTATION.match(line.content)
        if not message:
            message = self._open_message(line.depth, _Message())
            if reply := self._current.get(line.depth - 1):
                message.reply, reply.original = reply, reply.original or message
        elif message.is_signed and not message.has_header:
            # What follows a letter is not part of it, unlike the footer of an email.
            opens_paragraph = not self._lines[index - 1].content
            if is_salutation or (opens_paragraph and not _POSTSCRIPT.match(line.content)):
                message = self._open_message(line.depth, _Message())
        elif is_salutation and not message.has_header:
            message = self._open_message(line.depth, _Message(reply=message.reply))
        message.has_salutation |= bool(is_salutation)
        self._add_range(message, line.start, line.start, line.end)
        if message.is_signed or not (signature := self._find_signature(index, message)):
            return 1
        signer, last_index = signature
        message.is_signed = True
        # A signature names the sender better than an address does.
        if message.sender and "@" in message.sender.name:
            self._address_names.setdefault(message.sender.name.lower(), signer.name)
            message.sender = None
        message.sender = message.sender or signer
        self._add_range(message, line.start, line.start, self._lines[last_index].end)
        return last_index + 1 - index

    def _find_signature(self, index: int, message: _Message) -> tuple[Participant, int] | None:
        """Return the signer and the index of that name's line, if a signature starts at `index`."""
        line = self._lines[index]
        if len(line.content) > _MAX_NAME_LINE_LENGTH:
            return None
        closing, start = _CLOSING_LINE.match(line.content), line.content_start
        if closing and closing.end() == len(line.content):
            if (index := self._find_next_index(index + 1)) < 0:
                return None
            line, start = self._lines[index], self._lines[index].content_start
        # "Thanks, Anna" may well be said to Anna.
        elif closing and not line.content.lower().startswith("thank"):
            start += closing.end()
        match = _SIGNED_NAME.match(self._text, start, line.end)
        if not match or not match["name"][0].isupper() or not self._is_person(match["name"]):
            return None
        following = self._text[line.end : line.end + _MAX_SIGNATURE_LENGTH]
        cues = message.has_header, message.has_salutation, message.reply, message.original
        is_message = any(cues) or "wrote:" in following or "From:" in following
        if closing:
            is_last = len(following) < _MAX_SIGNATURE_LENGTH and line.end < _MAX_UNMARKED_LENGTH
            is_signature = is_message or is_last
        else:
            # Without a closing formula, the name must be all of the message's last line.
            is_last = bool(_MESSAGE_END.match(following)) and match.end("name") == line.end
            is_sentence = line.content.endswith(".") or _GREETING.match(line.content)
            is_signature = is_message and is_last and not is_sentence
        return (Participant(match["name"], match.span("name")), index) if is_signature else None

    def _is_person(self, name: str) -> bool:
        return self._classify(name) in PERSON_KINDS

    def _find_next_index(self, index: int) -> int:
        """Return the index of the first line with content in the few from `index` on, or -1."""
        indices = range(index, min(index + _MAX_BLANK_LINES + 1, len(self._lines)))
        return next((i for i in indices if self._lines[i].content), -1)

    def _parse_addresses(self, start: int, end: int, *, is_list: bool) -> Iterator[Participant]:
        """Yield each display name or bare address. `email.utils` would give no offsets."""
        # Where commas do not separate addresses, they belong to a name: "Berg, Anna".
        has_inverted_names = not is_list or ";" in self._text[start:end]
        for match in _ADDRESS[has_inverted_names].finditer(self._text, start, end):
            group = next(filter(match.group, ("quoted", "name", "address")), None)
            if group and (name := match[group].strip()):
                if address := match["address"]:
                    self._address_names.setdefault(address.lower().removeprefix("mailto:"), name)
                offset = match.start(group) + match[group].index(name)
                yield Participant(name, (offset, offset + len(name)))

    def _open_message(self, depth: int, message: _Message) -> _Message:
        self._current = {d: other for d, other in self._current.items() if d < depth}
        self._current[depth] = message
        self._messages.append(message)
        return message

    def _add_range(self, message: _Message, start: int, body_start: int, end: int) -> None:
        if message is self._latest:
            message.ranges[-1][-1] = end
        else:
            message.ranges.append([start, body_start, end])
        self._latest = message


def _is_header_key(key: str, earlier_keys: Container[str]) -> bool:
    """Return whether `key` continues a block of headers, rather than opening the body."""
    key = key.lower()
    return key not in earlier_keys and (key in _HEADER_KEYS or "-" in key)
