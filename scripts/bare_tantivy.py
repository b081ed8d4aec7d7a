"""Times bare tantivy on the benchmark's postings: an exact total and the newest eight.

usage: bare_tantivy.py POSTINGS.jsonl INDEX_DIR WORD...

It has no server, key check or record. As in Jobwire's search, a query has one word, a place and
30 days. It does not filter on the job's type, so it finds a few more.
"""

import json
import statistics
import sys
import time
from datetime import datetime

import tantivy

DAYS_30 = 30 * 24 * 3600


def build(postings: str, folder: str) -> tantivy.Index:
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("text")
    fields.add_text_field("place", tokenizer_name="raw")
    fields.add_unsigned_field("posted", indexed=True, fast=True)
    index = tantivy.Index(fields.build(), path=folder)
    writer = index.writer(heap_size=500_000_000, num_threads=1)
    with open(postings, encoding="utf-8") as lines:
        for posting in map(json.loads, lines):
            document = tantivy.Document()
            document.add_text("text", f"{posting['title']} {posting['description']}")
            document.add_text("place", "us" if is_us(posting["location"]) else "other")
            posted = datetime.fromisoformat(posting["postedAt"])
            document.add_unsigned("posted", int(posted.timestamp()))
            writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


def is_us(location: str) -> bool:
    return location[-2:].isupper() and location[-2:] not in ("ON", "QC")


def main() -> None:
    postings, folder, *words = sys.argv[1:]
    index = build(postings, folder)
    searcher = index.searcher()
    since = int(time.time()) - DAYS_30
    timings = []
    for word in words * 40:
        started = time.perf_counter()
        query = index.parse_query(f"+text:{word} +place:us +posted:>={since}")
        found = searcher.search(query, limit=8, count=True, order_by_field="posted")
        timings.append((time.perf_counter() - started) * 1000)
    median, p95 = statistics.median(timings), statistics.quantiles(timings, n=20)[-1]
    print(f"median {median:.2f} ms, p95 {p95:.2f} ms, {found.count} hits")


if __name__ == "__main__":
    main()
