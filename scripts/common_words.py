"""Writes crates/fit/src/tables/common_words.txt, by which fit tells rare words from common ones.

    pip install wordfreq==3.1.1 && python scripts/common_words.py

Raise `fit::VERSION` when the table changes.
"""

import textwrap
from pathlib import Path

from wordfreq import top_n_list

TABLE = Path(__file__).resolve().parent.parent / "crates/fit/src/tables/common_words.txt"

# Rarity is graded in the languages that resumes are read in. The rest get their function words.
GRADED = ["en", "de", "fr", "es", "pt", "it", "nl", "ro"]
OTHERS = ["ar", "cs", "da", "el", "fi", "he", "hu", "id", "nb", "pl", "ru", "sv", "tr", "uk"]

HEADER = """\
# The commonest words of each language, commonest first. Written by scripts/common_words.py.
#
# Adapted (cut short, frequencies dropped) from wordfreq 3.1.1 by Robyn Speer,
# https://github.com/rspeer/wordfreq, which draws on Google Books Ngrams, the Leeds Internet
# Corpus, Wikipedia, ParaCrawl, OpenSubtitles and the freely available SUBTLEX lists of
# Marc Brysbaert and others. Like that data, this file is licensed under CC BY-SA 4.0:
# https://creativecommons.org/licenses/by-sa/4.0/
"""


def section(language: str, count: int) -> str:
    words = [word for word in top_n_list(language, 2 * count) if word.isalpha()][:count]
    return f"\n[{language}]\n{textwrap.fill(' '.join(words), 100)}\n"


def main() -> None:
    sections = [section(language, 3000) for language in GRADED]
    sections += [section(language, 100) for language in OTHERS]
    TABLE.write_text(HEADER + "".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
