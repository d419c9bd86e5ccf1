"""Import a file from any platform."""

import time
from os import PathLike
from pathlib import Path

from beliefkit.errors import InputError, quoted, suggestion
from beliefkit.fieldwork.importing import Imported, Permissions, store_reading
from beliefkit.platforms.contract import ImportOptions, Reader, Upload
from beliefkit.platforms.plain import PLAIN
from beliefkit.platforms.registry import readers
from beliefkit.store.database import DatabaseSource
from beliefkit.store.studies import open_database
from beliefkit.study import StudySource, load_study


def import_file(
    study: StudySource,
    file: str | PathLike[str],
    options: ImportOptions | None = None,
    allowed: Permissions | None = None,
    *,
    platform: str | None = None,
    db: DatabaseSource = None,
) -> Imported:
    """Store the answers in a platform's export or a plain table: all of them or none, and only what is new.

    The platform is recognised from the file, unless `platform` names it.
    """
    upload = Upload(Path(file), load_study(study), options or ImportOptions())
    if not upload.path.is_file():
        raise InputError(f"{file}: there is no such file. Check its name and folder.")
    reading = _reader(upload, platform).read(upload)
    with open_database(upload.study, db, create=True) as database, database.writing() as connection:
        return store_reading(connection, upload.study, reading, allowed or Permissions(), time.time())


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
