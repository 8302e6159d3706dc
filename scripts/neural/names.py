"""First names that tell their bearer's gender."""

import csv
from pathlib import Path

MIN_BIRTH_COUNT = 100
MIN_GENDER_SHARE = 0.9
COMMON_BIRTH_COUNT = 3000


class FirstNames:
    """`pronouns` maps a name to "he" or "she"; `common` lists the frequent names of each."""

    def __init__(self, path: Path) -> None:
        self.pronouns: dict[str, str] = {}
        self.common: dict[str, list[str]] = {"he": [], "she": []}
        with path.open(encoding="utf8", newline="") as stream:
            for row in csv.DictReader(stream, delimiter="\t"):
                female_count, male_count = int(row["female"]), int(row["male"])
                count, pronoun = max((female_count, "she"), (male_count, "he"))
                if count >= max(MIN_BIRTH_COUNT, MIN_GENDER_SHARE * (female_count + male_count)):
                    self.pronouns[row["name"]] = pronoun
                    if count >= COMMON_BIRTH_COUNT:
                        self.common[pronoun].append(row["name"])
