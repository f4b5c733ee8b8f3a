"""A Windows of our own, made by Wine, and the zip extracted on it."""

import os
import subprocess
import time
import tomllib
import zipfile

from tests.servers import ROOT

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
ZIP, PROGRAM = ROOT / f"dist/trash-jdr-{VERSION}-windows.zip", f"programme-{VERSION}"
LAUNCHER = "Lancer T.R.A.S.H.cmd"
USER = "Éloïse d'Œuf Źdźbło"  # The last word is outside the code page of a French Windows.
PATIENCE_SECONDS = 120

# The browser is a script that notes its address. The types are what some editors leave in the registry.
REGISTRY = r"""REGEDIT4

[HKEY_CURRENT_USER\Software\Wine]
"Version"="win10"

[HKEY_CURRENT_USER\Software\Wine\WineBrowser]
"Browsers"="{browser}"

[HKEY_CLASSES_ROOT\.js]
"Content Type"="text/plain"

[HKEY_CLASSES_ROOT\.css]
"Content Type"="text/plain"
"""


def wait_for(condition, explain):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < give_up, explain()
        time.sleep(0.1)
    return found


class Windows:
    def __init__(self, folder):
        self.folder, self.drive = folder, folder / "prefix/drive_c"
        self.home = self.drive / "users" / USER
        self.data = self.home / "AppData/Local/trash-jdr"
        self.consoles = []
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # No Mono, Gecko or menus. Wine 8 crashes in Python's WMI module, which Python can do without.
            # And not Wine's own Visual C++ runtime, which a new Windows lacks.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,_wmi.pyd=;vcruntime140,vcruntime140_1,msvcp140=n",
        }

    def set_up(self):
        browser, settings = self.folder / "browser", self.folder / "settings.reg"
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self.folder}/opened"\n')
        browser.chmod(0o755)
        (self.folder / "opened").touch()
        settings.write_text(REGISTRY.format(browser=browser))
        assert self.open("regedit", "/s", settings.name, folder=self.folder).wait() == 0
        # Every Windows 10 has this function, which libraries written in Rust call. Wine 8 has it under an older name.
        exports = self.folder / "bcryptprimitives.def"
        exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        if not library.exists():
            subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, exports], check=True)

    def extract(self, name, members=None):
        with zipfile.ZipFile(ZIP) as archive:
            archive.extractall(self.home / name, members)
        return self.home / name

    def open(self, *command, folder, **variables):
        self.consoles.append(Console(["wine", *command], folder, self.environment | variables))
        return self.consoles[-1]

    def double_click(self, folder, **variables):
        return self.open("cmd", "/c", LAUNCHER, folder=folder, **variables)

    @property
    def opened(self):
        """The addresses that the browser was asked to open."""
        return (self.folder / "opened").read_text().split()

    def start(self, folder, **variables):
        """Double-clicks, and waits for the browser. Returns the console and the address."""
        before, console = len(self.opened), self.double_click(folder, **variables)
        wait_for(lambda: self.opened[before:] or "LISEZ-MOI" in console.text, lambda: console.text)
        assert self.opened[before:], console.text
        return console, self.opened[before].rstrip("/")

    def close_everything(self):
        """Without warning, as closing a console does. Only this prefix's programs are ended."""
        for flag in ("--kill", "--wait"):
            subprocess.run(["wineserver", flag], env=self.environment, check=False, timeout=PATIENCE_SECONDS)
        while self.consoles:
            self.consoles.pop().close()


class Console:
    """All three streams are pipes: Python does not start under Wine 8 otherwise."""

    def __init__(self, command, folder, environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process, self._output = subprocess.Popen(command, cwd=folder, env=environment, **pipes), b""
        os.set_blocking(self.process.stdout.fileno(), False)

    @property
    def text(self):
        if not self.process.stdout.closed:
            self._output += self.process.stdout.read() or b""
        return self._output.decode(errors="replace")

    def wait(self):
        """Until it has ended, pressing a key in case it asks for one. Returns its exit code."""
        self.process.stdin.close()
        wait_for(lambda: (self.text, self.process.poll())[1] is not None, lambda: self.text)
        return self.process.returncode

    def close(self):
        with self.process:
            self.process.kill()
