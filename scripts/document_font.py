"""Makes the two font files that PDFs are set in, from Lato 2.0 (latofonts.com).

Usage: python scripts/document_font.py FOLDER_OF_LATO_TTFS   (needs fonttools)

Lato's licence reserves its name for the unmodified font, so the subset takes another.
"""

import sys
from pathlib import Path

from fontTools import subset

FAMILY = "Jobwire Sans"
TARGET = Path(__file__).parent.parent / "crates/typeset/src/fonts"
LATIN = "20-7e,a0-24f,259,2b0-2ff,300-30c,323,326-328,1e00-1eff"
GREEK_AND_CYRILLIC = "370-3ff,400-45f,490-4ff"
SIGNS = "2000-209f,20a0-20bf,2100-22ff,25a0-25ff"


def make(source: Path, weight: str) -> None:
    # Without ligatures, every glyph copies out of a PDF as the one letter that it is.
    options = subset.Options(layout_features=["kern"], hinting=False, name_IDs=[0, 1, 2, 4, 6, 14])
    font = subset.load_font(source / f"Lato-{weight}.ttf", options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(f"{LATIN},{GREEK_AND_CYRILLIC},{SIGNS}"))
    subsetter.subset(font)
    names = {1: FAMILY, 4: f"{FAMILY} {weight}", 6: f"{FAMILY.replace(' ', '')}-{weight}"}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.toUnicode())
    subset.save_font(font, TARGET / f"{weight.lower()}.ttf", options)


if __name__ == "__main__":
    for name in ("Regular", "Bold"):
        make(Path(sys.argv[1]), name)
