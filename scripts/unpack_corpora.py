"""Unpack the files that `arhybrid convert` reads from the downloaded repository archives."""

from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

import typer

FILE_PATTERNS = {
    "gum": ("LICENSE.txt", "splits.md", "dep/*.conllu", "coref/ontogum/conllu/*.conllu"),
    "litbank": ("coref/conll/*.conll",),
}


def extract_files(archive: ZipFile, patterns: tuple[str, ...], directory: Path) -> None:
    for member in archive.infolist():
        # GitHub puts everything in one directory, named after the version.
        relative_path = "/".join(PurePosixPath(member.filename).parts[1:])
        if any(fnmatch(relative_path, pattern) for pattern in patterns):
            member.filename = relative_path
            archive.extract(member, directory)


def main(downloads: Path, output: Path) -> None:
    """Unpack DOWNLOADS/NAME.zip into OUTPUT/NAME, for each corpus that has been downloaded."""
    for corpus, patterns in FILE_PATTERNS.items():
        path = downloads / f"{corpus}.zip"
        if not path.exists():
            continue
        try:
            with ZipFile(path) as archive:
                extract_files(archive, patterns, output / corpus)
        except BadZipFile as error:
            raise SystemExit(
                f"{path} is corrupt ({error}). Delete it and run `spacy project assets` again."
            ) from error


if __name__ == "__main__":
    typer.run(main)
