"""Excel's .xlsx workbooks."""

import re
import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from shatter.errors import InputError, counted, quoted
from shatter.io.formats.rows import Rows, check_size
from shatter.io.source import MAX_TEXT, Source

_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]{0,200}?\br=["\']([A-Z]{1,7})(\d{1,12})[^<>/]{0,200}>')
_DAMAGE = (BadZipFile, CalamineError, zlib.error, EOFError, OSError, RuntimeError, OverflowError)


def read_workbook(source: Source) -> Rows:
    """The first visible sheet that is no mere cover: it has half as many cells as any other."""
    try:
        has_errors = _inspect(source)
        book = CalamineWorkbook.from_filelike(BytesIO(source.data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        every = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
        sheets = [sheet for sheet in every if sheet.height]
        most = max((sheet.height * sheet.width for sheet in sheets), default=0)
        sheets.sort(key=lambda sheet: 2 * sheet.height * sheet.width < most)
        values = sheets[0].to_python(skip_empty_area=False) if sheets else []
    except InputError:
        raise
    except (*_DAMAGE, ValueError):
        raise source.error("this workbook is damaged or cut short") from None
    if not values:
        raise source.error("the workbook is empty")
    others = f", {counted(len(sheets) - 1, 'other sheet')} skipped" * (len(sheets) > 1)
    cells = [list(map(_text, row)) for row in values]
    rows = Rows.of(source.by_rows(), f"sheet {quoted(sheets[0].name)} of a workbook{others}", cells)
    if has_errors and rows.has_gaps:  # the library gives an error as an empty cell
        raise source.error("a row that seems empty may hold errors such as #DIV/0!: correct them")
    return rows


def _inspect(source: Source) -> bool:
    """Whether a cell holds an error. Check the size too: a sheet is loaded as a full rectangle."""
    has_errors = False
    with ZipFile(BytesIO(source.data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise source.error(
                "this is an archive but no .xlsx workbook: unpack it, or save as CSV"
            )
        if sum(part.file_size for part in archive.infolist()) > MAX_TEXT:
            raise source.error(f"the workbook is past the limit of {MAX_TEXT // 2**20} MiB")
        for part in archive.namelist():
            if places := _CELL.findall(text := archive.read(part)):
                has_errors |= b' t="e"' in text
                letters, rows = map(set, zip(*places))
                check_size(source, max(map(int, rows)), max(map(_column_number, letters)))
    return has_errors


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _text(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
