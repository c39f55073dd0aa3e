"""The report in headless Chromium."""

import json
import os
import shutil
import subprocess

import pytest

from awkward_network import crawl

pytestmark = [pytest.mark.skipif("SAUNTER_SANITIZED" in os.environ, reason="slow, and runs no more of our code"),
              pytest.mark.skipif(shutil.which("chromium") is None, reason="chromium is not installed")]


class Browser:
    """Chromium's DevTools protocol over a pipe. No name resolves, so nothing can leave the machine."""

    def __init__(self, profile):
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", "--headless", "--no-sandbox",
             "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server", "--disable-background-networking",
             "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(domain + ".enable")

    def receive(self):
        message = bytearray()
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has ended"
            message += byte
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode())
        self.process.stdin.write(b"\0")
        self.process.stdin.flush()
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def load(self, page, width):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"]["value"]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    opened = Browser(tmp_path_factory.mktemp("chromium"))
    yield opened
    opened.process.communicate(timeout=60)


@pytest.mark.parametrize("steps, method, verdict, figures", [
    (400, "auto", "Converged", 6), (4, "auto", "Not converged", 5), (1, "mhrw", "Not converged", 1),
    (100, "usde", "Approximate", 6)])
def test_the_page_stands_alone(saunter, write_config, browser, steps, method, verdict, figures):
    page = saunter.folder / "report.html"
    saunter("report", crawl(saunter, write_config, steps, method=method), "--html", page)
    for width in (1280, 360):
        browser.load(page, width)
        assert browser.value("document.querySelector('.callout strong').textContent").startswith(verdict)
        assert browser.value("document.querySelectorAll('figure > svg').length") >= figures
        assert browser.value("document.documentElement.scrollWidth") <= width
        assert browser.value("document.querySelectorAll('img, script, a').length") == 0
        assert not browser.seen("Log.entryAdded") and not browser.seen("Runtime.consoleAPICalled")
        requests = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
        assert requests - {"data:,"} == {page.as_uri()}
    if steps == 400:
        assert "]]> 'quoted'" in browser.value("document.body.innerText")


def test_the_browser_would_notice_a_fault(browser, tmp_path):
    page = tmp_path / "faulty.html"
    page.write_text("<!DOCTYPE html><img src='absent.png'><svg><path d='M nan'/></svg>")
    browser.load(page, 1280)
    browser.value("1")
    assert browser.seen("Log.entryAdded") and len(browser.seen("Network.requestWillBeSent")) >= 2
