"""The settings that every resolver and selector has."""

from dataclasses import dataclass

from ..annotation.links import check_threshold
from ..pronouns import THIRD_PERSON

# The minimum confidence for a link, and for a replacement in `resolved_text`.
THRESHOLD = 0.0
REWRITE_THRESHOLD = 0.75


@dataclass(frozen=True)
class Settings:
    threshold: float = THRESHOLD
    rewrite_threshold: float = REWRITE_THRESHOLD
    genders: dict[str, list[str]] | None = None
    spans_prefix: str | None = None
    singletons: bool = False

    def __post_init__(self) -> None:
        check_threshold("threshold", self.threshold)
        check_threshold("rewrite_threshold", self.rewrite_threshold)
        if self.spans_prefix == "":
            raise ValueError('`spans_prefix` is empty. Give a name such as "chains", or None.')
        for pronoun, phrases in (self.genders or {}).items():
            is_list = isinstance(phrases, list | tuple) and all(isinstance(p, str) for p in phrases)
            if pronoun.lower() not in THIRD_PERSON or not is_list:
                raise ValueError(
                    f"`genders` lists names and nouns under {', '.join(THIRD_PERSON)}, as in "
                    f'{{"they": ["Robin"]}}, and got {pronoun!r}: {phrases!r}.'
                )

    @property
    def normalized_genders(self) -> dict[str, list[str]]:
        """`genders` in a form that is equal for all spellings of the same setting."""
        merged: dict[str, set[str]] = {}
        for pronoun, phrases in (self.genders or {}).items():
            merged.setdefault(pronoun.lower(), set()).update(phrases)
        return {pronoun: sorted(merged[pronoun]) for pronoun in sorted(merged) if merged[pronoun]}
