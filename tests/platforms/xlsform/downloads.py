"""Submissions as each server exports them. The layouts follow the servers' documentation and real exports."""

import csv
import zlib
from datetime import datetime

from tests.platforms.xlsform.tablet import Tablet


def _central(paths, values, number):
    fields = {"-".join(path): values.get(path[-1], "") for path in paths}
    system = {
        "KEY": values["instanceID"],
        "SubmitterID": 5,
        "SubmitterName": "Tablet 1",
        "AttachmentsPresent": 0,
    }
    system |= {"AttachmentsExpected": 0, "Status": "", "ReviewState": values.get("review", "")}
    return {"SubmissionDate": "2027-03-05T18:00:00.000Z", **fields, **system, "DeviceID": "", "Edits": 0}


def _kobo(paths, values, number):
    fields = {"/".join(path): values.get(path[-1], "") for path in paths if path[0] != "meta"}
    system = {"_id": zlib.crc32(values["instanceID"].encode()), "_uuid": values["instanceID"][5:]}
    system |= {"_submission_time": "2027-03-05 18:00:00", "_validation_status": values.get("review", "")}
    return fields | system | {"_status": "submitted_via_web", "__version__": "v8Zq", "_index": number}


def _surveycto(paths, values, number):
    fields = {path[-1]: values.get(path[-1], "") for path in paths}
    for name in fields:
        if name.endswith(("started_at", "finished_at")):
            at = datetime.fromisoformat(fields[name])
            fields[name] = (
                f"{at.month}/{at.day}/{at.year}, {at.hour % 12 or 12}:{at:%M:%S} {'AP'[at.hour // 12]}M"
            )
    system = {"formdef_version": 2703011200, "review_status": values.get("review", "")}
    return {"SubmissionDate": "3/5/2027, 6:00:00 PM", **fields, **system, "KEY": values["instanceID"]}


def download(platform, paths, submissions, file):
    """Save submissions, given by their values, as the platform's CSV. `paths` is a `Tablet`'s."""
    layout = {"odk": _central, "kobo": _kobo, "surveycto": _surveycto}[platform]
    rows = [layout(paths, values, number) for number, values in enumerate(submissions, 1)]
    style = {"delimiter": ";", "quoting": csv.QUOTE_ALL} if platform == "kobo" else {}
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, rows[0], **style)
        writer.writeheader()
        writer.writerows(rows)
    return file


def fill_and_download(platform, folder, interviews):
    """Fill in the form in an export's folder once for each dict of answers by field, and give the server's file.

    A field that a dict leaves out gets some valid answer, and the enumerator hands over what the form says.
    """
    tablet = Tablet(folder)
    submissions = [tablet.start().improvise(**{"enumerator": "Asha", **answers}) for answers in interviews]
    return download(platform, tablet.paths, submissions, folder / "submissions.csv")
