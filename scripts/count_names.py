"""Write the table of births by first name and sex that the lexicon is built from.

The shipped lexicon counts 46 of the Social Security Administration's 51 state files. The download
has them all, so a lexicon that is rebuilt from it can differ in rare names.
"""

import csv
import shutil
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import typer

LAST_YEAR = 2019


def count_births(archive: ZipFile) -> Counter[tuple[str, str]]:
    births: Counter[tuple[str, str]] = Counter()
    for member in archive.namelist():
        if member.endswith(".TXT"):
            for _, sex, year, name, count in csv.reader(archive.read(member).decode().splitlines()):
                if int(year) <= LAST_YEAR:
                    births[name, sex] += int(count)
    return births


def main(download: Path, output: Path, public: str = "") -> None:
    """Copy PUBLIC/names/first_names.tsv to OUTPUT or, without one, count the DOWNLOAD."""
    output.parent.mkdir(parents=True, exist_ok=True)
    table_path = Path(public, "names", "first_names.tsv")
    if public and table_path.exists():
        shutil.copyfile(table_path, output)
    elif download.exists():
        with ZipFile(download) as archive:
            births = count_births(archive)
        names = sorted({name for name, _ in births})
        rows = (f"{name}\t{births[name, 'F']}\t{births[name, 'M']}\n" for name in names)
        output.write_text("name\tfemale\tmale\n" + "".join(rows), encoding="utf-8")
    else:
        raise SystemExit(
            f"{download} is missing. Run `spacy project assets --extra`, or set ARHYBRID_CORPORA "
            "to a directory that contains names/first_names.tsv."
        )


if __name__ == "__main__":
    typer.run(main)
