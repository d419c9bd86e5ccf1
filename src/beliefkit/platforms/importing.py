"""Import a file from any platform."""

import time
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from beliefkit.errors import InputError, quoted, suggestion
from beliefkit.fieldwork.importing import Imported, Permissions, store_readings
from beliefkit.platforms.contract import ImportOptions, Reader, Upload
from beliefkit.platforms.plain import PLAIN
from beliefkit.platforms.registry import readers
from beliefkit.store.database import DatabaseSource
from beliefkit.store.studies import open_database
from beliefkit.study import StudySource, load_study


def import_file(
    study: StudySource,
    file: str | PathLike[str] | Sequence[str | PathLike[str]],
    options: ImportOptions | None = None,
    allowed: Permissions | None = None,
    *,
    platform: str | None = None,
    db: DatabaseSource = None,
) -> Imported:
    """Store the answers in a platform's export or a plain table: all of them or none, and only what is new.

    `file` may also be a list of files, or a folder of them. Each one's platform is recognised from its
    contents, unless `platform` names it.
    """
    study, options = load_study(study), options or ImportOptions()
    named = [file] if isinstance(file, str | PathLike) else file
    uploads = (Upload(path, study, options) for name in named for path in _files(Path(name)))
    readings = [_reader(upload, platform).read(upload) for upload in uploads]
    with open_database(study, db, create=True) as database, database.writing() as connection:
        return store_readings(connection, study, readings, allowed or Permissions(), time.time())


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: there is no such file. Check its name and folder.")
    # Operating systems and spreadsheets leave hidden files and lock files behind.
    files = sorted(
        file for file in path.iterdir() if file.is_file() and not file.name.startswith((".", "~$"))
    )
    if not files:
        raise InputError(f"{path} holds no files. Name the folder that the exports are in.")
    return files


def _reader(upload: Upload, platform: str | None) -> Reader:
    known = {**readers(), PLAIN.name: PLAIN}
    if platform is not None:
        if platform.lower() not in known:
            raise InputError(f"--platform {quoted(platform)} is not known. {suggestion(platform, known)}")
        return known[platform.lower()]
    if upload.options.bin or upload.options.value:
        return PLAIN
    special = [reader for reader in known.values() if upload.path.suffix.lower() in reader.suffixes]
    for reader in special or known.values():
        if reader.recognises(upload):
            return reader
    names = " or ".join(reader.name for reader in special)
    raise InputError(f"{upload.path.name} is not an export of {names}. Export the data again, or as CSV.")
