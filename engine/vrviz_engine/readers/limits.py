"""Sizes far above real use, beyond which a file is refused before it can exhaust memory."""

UNPACKED_BYTES = 1_000_000_000
LINE_CHARACTERS = 20_000_000
CELLS = 250_000_000
# A workbook's reader holds the whole rectangle of a sheet, at 32 bytes a cell.
SHEET_CELLS = 50_000_000
XML_DEPTH = 100
