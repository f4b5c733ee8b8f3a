"""Finds the DLLs that the zip must bring. Wine has its own copy of many that a new Windows lacks, so cannot tell."""

import shutil
import sys
from pathlib import Path

import pefile

# Parts of every Windows 10 and 11, as are the api-ms-win-* names, among which is the Universal C Runtime.
OF_WINDOWS = {
    *("advapi32", "bcrypt", "bcryptprimitives", "crypt32", "gdi32", "iphlpapi", "kernel32", "msvcrt", "ntdll"),
    *("ole32", "oleaut32", "pdh", "powrprof", "propsys", "psapi", "rpcrt4", "shell32", "user32", "userenv"),
    *("version", "winmm", "ws2_32"),
}
_IMPORTS = ["DIRECTORY_ENTRY_IMPORT", "DIRECTORY_ENTRY_DELAY_IMPORT"]


def needed_by(binary: Path) -> set[str]:
    with pefile.PE(binary, fast_load=True) as image:
        image.parse_data_directories([pefile.DIRECTORY_ENTRY[f"IMAGE_{kind}"] for kind in _IMPORTS])
        names = {entry.dll.decode().lower() for kind in _IMPORTS for entry in getattr(image, kind, [])}
    return {name for name in names if name.removesuffix(".dll") not in OF_WINDOWS and not name.startswith("api-ms-win")}


def complete(program: Path, sources: list[Path]) -> set[str]:
    """Copies beside python.exe what its binaries need and lack. Returns the names."""
    available = {path.name.lower(): path for source in sources for path in source.glob("*.dll")}
    unread = [path for path in program.glob("**/*") if path.suffix in (".exe", ".dll", ".pyd")]
    copied = set()
    while unread:
        binary = unread.pop()
        in_reach = {path.name.lower() for folder in (program, binary.parent) for path in folder.iterdir()}
        for name in needed_by(binary) - in_reach:
            if name not in available:
                sys.exit(f"{binary.name} needs {name}, which is neither in the zip nor listed as a part of Windows.")
            unread.append(Path(shutil.copy(available[name], program)))
            copied.add(available[name].name)
    return copied
