"""Writes src/catalog/sponsors/ordinary_words.txt, which tells ordinary names from coined ones.

pip install wordfreq==3.1.1 && python scripts/ordinary_words.py
"""

import textwrap
from pathlib import Path

from wordfreq import top_n_list

TABLE = Path(__file__).resolve().parent.parent / "src/catalog/sponsors/ordinary_words.txt"

HEADER = """\
# English words and names of five letters or more. Written by scripts/ordinary_words.py.
#
# Adapted (cut short, frequencies dropped) from wordfreq 3.1.1 by Robyn Speer,
# https://github.com/rspeer/wordfreq, which draws on Google Books Ngrams, the Leeds Internet
# Corpus, Wikipedia, ParaCrawl, OpenSubtitles and the freely available SUBTLEX lists of
# Marc Brysbaert and others. Like that data, this file is licensed under CC BY-SA 4.0:
# https://creativecommons.org/licenses/by-sa/4.0/

"""


def main() -> None:
    common = top_n_list("en", 60_000)
    words = sorted(word for word in common if word.isascii() and word.isalpha() and len(word) > 4)
    TABLE.write_text(HEADER + textwrap.fill(" ".join(words), 100) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
