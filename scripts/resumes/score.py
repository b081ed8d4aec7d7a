"""Scores how the files of make.py are read, and whether their exports hold every word.

    python scripts/resumes/score.py PROGRAM FOLDER tune|test [--misses]
    python scripts/resumes/score.py PROGRAM FOLDER exports [--misses]

An answer counts only where the layout shows it. `exports` takes any folder of resumes, and leaves
each export in `exports/` beside where it is run.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unicodedata
import urllib.request
import zipfile
from collections import defaultdict
from datetime import date
from html import unescape
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SHOWS_MISSES = "--misses" in sys.argv
FURNITURE = re.compile(
    r"(?im)^.*\b(page|seite|página) \d.*$|^last updated.*$|curriculum vitae|europass|r[ée]sum[ée]"
)


def output(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.run(command, capture_output=True, text=True, env=env, check=False).stdout


def visible(file: Path) -> str:
    if file.suffix == ".pdf":
        return output("pdftotext", "-raw", file, "-")
    with zipfile.ZipFile(file) as package:
        names = [it for it in package.namelist() if re.match(r"word/(document|header)\d*\.xml", it)]
        markup = "".join(package.read(name).decode() for name in names)
    markup = re.sub(r"<(mc:Fallback|w:instrText|wp:posOffset|wp:align)\b.*?</\1>", "", markup)
    return unescape(re.sub(r"<[^>]+>", "", re.sub(r"</w:p>|<w:(tab|br)\b[^>]*>", " ", markup)))


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def key(text: str | None) -> str:
    return "".join(words(text or ""))


def is_date_right(read: str | None, truth: str | None, text: str) -> bool:
    if truth is None:
        return read == "present"
    day = date.fromisoformat(f"{truth}-01")
    forms = [day.strftime(it) for it in ["%b%Y", "%B%Y", "%m%Y", "%Y%m", "%bt%Y", "%m01%Y"]]
    return read == truth or (read == truth[:4] and not any(key(it) in text for it in forms))


def judged(read: Json, person: Json, shown_text: str) -> list[tuple[str, bool, str]]:
    marks, text = [], key(shown_text)
    # Some layouts print a job's points as the sentences of one paragraph.
    first, second = person["work"][0]["highlights"][:2]
    is_prose = f"{first.split()[-1]}. {second.split()[0]}" in " ".join(shown_text.split())
    jobs = read.get("experience", [])
    for at, job in enumerate(person["work"]):
        own = jobs[at] if len(jobs) == len(person["work"]) else {}
        own = next((it for it in jobs if key(it["title"]) == key(job["position"])), own)
        for kind, field, truth in [
            ("employers", "employer", "name"),
            ("titles", "title", "position"),
        ]:
            if key(job[truth]) in text:
                marks.append((kind, key(own.get(field)) == key(job[truth]), str(own.get(field))))
        if job["startDate"][:4] in text and (
            "endDate" in job or re.search("present|now|current", text)
        ):
            ends = [(own.get(end), job.get(f"{end}Date")) for end in ["start", "end"]]
            marks.append(("dates", all(is_date_right(*end, text) for end in ends), str(ends)))
        bullets = [key(it) for it in own.get("bullets", [])]
        shown = [it for it in job["highlights"] if key(it)[:15] in text and not is_prose]
        marks += [("bullets", key(it) in bullets, it) for it in shown]
    schools = [key(it["school"]) for it in read.get("education", [])]
    shown = [it["institution"] for it in person["education"] if key(it["institution"]) in text]
    marks += [("schools", key(it) in schools, it) for it in shown]
    skills = [key(it) for it in read.get("skills", [])]
    listed = [it for group in person["skills"] for it in group["keywords"] if key(it) in text]
    return marks + [("skills", key(it) in skills, it) for it in listed]


def score_reading(program: str, folder: Path, half: str) -> None:
    people = json.loads((Path(__file__).parent / "people.json").read_text())
    files = sorted(folder.glob(f"{half}.*"))
    tally = defaultdict(list)
    for file in files:
        read = json.loads(output(program, "inspect", "resume", file) or "{}")
        marks = judged(read, people[int(file.name.split(".")[2])], visible(file))
        for kind, is_right, _ in marks:
            tally[kind].append(is_right)
        misses = [f"{kind}: {what:.40}" for kind, is_right, what in marks if not is_right]
        if SHOWS_MISSES and half == "tune" and misses:
            print(file.name, len(misses), misses[:4])
    print(len(files), "files in", len({file.name.split(".")[1] for file in files}), "layouts")
    for kind, rights in tally.items():
        print(f"{kind:10} {sum(rights) / len(rights):.3f} of {len(rights)}")


def score_exports(program: str, folder: Path) -> None:
    Path("exports").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as data:
        env = os.environ | {"JOBWIRE_DATA_DIR": data, "JOBWIRE_RATE_LIMIT": "0"}
        secret = output(program, "key", "create", env=env).strip()
        command = [program, "serve", "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                site = next(
                    re.search(r"http://[^/\s]+", it) for it in server.stdout or [] if "://" in it
                )
                whole = []
                files = sorted(it for it in folder.iterdir() if it.suffix in [".pdf", ".docx"])
                # A theme may print a blank page, which is no resume.
                for file in filter(lambda it: words(visible(it)), files):
                    output(program, "import", "resume", file, env=env)
                    whole += [
                        is_whole(file, site[0] if site else "", secret, it)
                        for it in ["pdf", "docx"]
                    ]
                print(f"{sum(whole)} of {len(whole)} exports hold 99% of the words, and add none")
            finally:
                server.terminate()


def is_whole(file: Path, site: str, secret: str, ending: str) -> bool:
    headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
    body = json.dumps({"format": ending}).encode()
    export = Path("exports") / f"{file.stem}.{ending}"
    try:
        request = urllib.request.Request(f"{site}/api/v1/export_document", body, headers)
        export.write_bytes(
            urllib.request.urlopen(json.load(urllib.request.urlopen(request))["url"]).read()
        )
    except OSError as error:
        print(export.name, error)
        return False
    # As runs of letters, so that a word that was hyphenated or spaced out is still found.
    before, after = visible(file), visible(export)
    own, (old, new) = words(FURNITURE.sub("", before)), [key(before), key(after)]
    lost = [word for word in own if word not in new]
    added = [word for word in words(after) if word not in old]
    is_right = len(lost) <= len(own) / 100 and not added
    if SHOWS_MISSES and not is_right:
        print(export.name, f"loses {len(lost)} of {len(own)}", lost[:12], "adds", added[:8])
    return is_right


if __name__ == "__main__":
    if sys.argv[3] == "exports":
        score_exports(sys.argv[1], Path(sys.argv[2]))
    else:
        score_reading(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
