"""The subprocess behind `core.spreadsheets`: a workbook in, its visible sheets out as JSON."""

import contextlib
import io
import json
import os
import sys
import threading
import time

import psutil
import python_calamine

MAX_CELLS = 500_000
MAX_MEMORY = 1024**3


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is already set.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    else:  # Windows has no such limit, and macOS does not enforce it.
        threading.Thread(target=_watch_memory, daemon=True).start()


def _watch_memory() -> None:
    process = psutil.Process()
    while process.memory_info().rss < MAX_MEMORY:
        time.sleep(0.01)
    os._exit(1)


def main() -> None:
    _cap_memory()
    workbook = python_calamine.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
    grids = []
    for about in workbook.sheets_metadata:
        sheet = workbook.get_sheet_by_name(about.name)
        if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
            sys.exit(1)
        if about.visible == python_calamine.SheetVisibleEnum.Visible:
            grids.append([[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)])
    print(json.dumps(grids))


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


if __name__ == "__main__":
    main()
