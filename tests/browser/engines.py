"""Firefox and WebKit, through Selenium. Every program is named by its path, so Selenium downloads nothing."""

import contextlib
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from PIL import ImageGrab
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 20
NOT_YET = (
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
    exceptions.ElementNotInteractableException,
    exceptions.ElementClickInterceptedException,
)
# The first visible control whose words start so, after its die if it has one.
FIND = """return [...document.querySelectorAll(`${arguments[1]} :is(button, a, label.choice)`)].find((one) =>
    one.checkVisibility() &&
    (one.ariaLabel ?? one.textContent).replace(/\\s+/g, " ").replace(/^ ?\\d? ?/, "").startsWith(arguments[0]))"""
# What went wrong on this page since it was last asked, and what sticks out of it.
WATCH = """window.faults ??= (() => {
        const seen = [];
        addEventListener("error", (event) => seen.push(event.message));
        addEventListener("unhandledrejection", (event) => seen.push(String(event.reason)));
        addEventListener("securitypolicyviolation", (event) => seen.push(`CSP: ${event.violatedDirective}`));
        return seen;
    })();
    return faults.splice(0)"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("ALL_BROWSERS") else pytest.skip)(f"{names[0]} is not installed")
    return found


@contextlib.contextmanager
def dead_end():
    """A port that refuses every connection. As a browser's proxy, it leaves only this machine within reach."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield unheard.getsockname()[1]


def environment(folder, **more):
    """The browsers keep their files in the test's folder."""
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(folder))
    return os.environ | homes | more


@contextlib.contextmanager
def firefox(folder):
    options, driver = webdriver.FirefoxOptions(), program(os.environ.get("GECKODRIVER", "geckodriver"))
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with dead_end() as port:
        preferences = {
            "intl.accept_languages": "fr",
            "network.proxy.type": 1,
            **dict.fromkeys(["network.proxy.http", "network.proxy.ssl"], "127.0.0.1"),
            **dict.fromkeys(["network.proxy.http_port", "network.proxy.ssl_port"], port),
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            **dict.fromkeys(["ui.primaryPointerCapabilities", "ui.allPointerCapabilities"], 6),  # a mouse
            "ui.prefersReducedMotion": 1,
            "browser.download.folderList": 2,
            "browser.download.dir": str(folder),
        }
        for name, value in preferences.items():
            options.set_preference(name, value)
        with webdriver.Firefox(options, webdriver.FirefoxService(driver, env=environment(folder))) as browser:
            yield browser


@contextlib.contextmanager
def virtual_display():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "2400x1200x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextlib.contextmanager
def webkit(folder):
    options, driver = webdriver.WebKitGTKOptions(), program("WebKitWebDriver")
    with virtual_display() as display, dead_end() as port:
        proxy = f"127.0.0.1:{port}"
        settings = {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1", "localhost"]}
        options.proxy = webdriver.Proxy(settings)
        # With no graphics card, compositing is done in software, and slowly.
        variables = environment(folder, DISPLAY=display, LC_ALL="C.UTF-8", WEBKIT_DISABLE_COMPOSITING_MODE="1")
        with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=variables)) as browser:
            browser.display = display
            yield browser


class Window:
    """One device. Whatever is asked of it waits for the page, so a slow machine only makes the test slower."""

    def __init__(self, browser, origin, width, height, left=0):
        self.browser, self.origin, self.faults = browser, origin, []
        browser.command_executor.client_config.timeout = PATIENCE_SECONDS  # A driver that hangs fails the test.
        browser.switch_to.new_window("window")
        self.handle = browser.current_window_handle
        browser.set_window_position(left, 0)  # Side by side: a page that is covered may close its stream.
        self.resize(width, height)

    def resize(self, width, height):
        """Of the page, as far as the browser lets its window shrink."""
        self.browser.set_window_size(width, height)
        frame = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.browser.set_window_size(width + frame[0], height + frame[1])

    def front(self):
        if self.browser.current_window_handle != self.handle:
            self.browser.switch_to.window(self.handle)
        return self.browser

    def run(self, script, *arguments):
        return self.front().execute_script(script, *arguments)

    def until(self, condition, what):
        wait = WebDriverWait(self.front(), PATIENCE_SECONDS, 0.1, NOT_YET)
        try:
            found = wait.until(lambda _browser: condition())
        except exceptions.TimeoutException:
            pytest.fail(f"Never: {what}. {self.browser.current_url} reads:\n{self.text('body')}")
        self.faults += self.run(WATCH)
        return found

    def go(self, path):
        self.front().get(self.origin + path)
        self.faults += self.run(WATCH)

    def text(self, selector):
        return " ".join(self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector).split())

    def sees(self, selector, words):
        """In any case, since a style may put them in capitals."""
        self.until(lambda: words.lower() in self.text(selector).lower(), f"{words} in {selector}")

    def find(self, selector):
        return self.until(lambda: self.browser.find_element(By.CSS_SELECTOR, selector), selector)

    def tap(self, words, within="body"):
        def tapped():
            is_ready = "return document.readyState === 'complete' && !document.querySelector('.htmx-request, .waiting')"
            if not (control := self.run(is_ready) and self.run(FIND, words, within)):
                return False
            self.run("arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })", control)
            time.sleep(0.5)  # taps.js ignores a control that has just appeared.
            control.click()
            return True

        self.until(tapped, f"a tap on {words}")

    def look(self, name):
        """Checks that the page fits its window. Saves a picture if PICTURES names a folder."""
        if self.run("return document.documentElement.scrollWidth > innerWidth"):
            self.faults.append(f"{name} scrolls sideways")
        if not (folder := os.environ.get("PICTURES")):
            return
        time.sleep(1)  # for the pictures and the fonts
        if self.browser.name == "firefox":
            self.browser.save_screenshot(Path(folder, f"firefox-{name}.png"))
        else:  # Its driver never answers for the room's screen, so the picture is the display's.
            x, y, width, height = map(self.browser.get_window_rect().get, ("x", "y", "width", "height"))
            picture = ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.browser.display)
            picture.save(Path(folder, f"webkit-{name}.png"))
