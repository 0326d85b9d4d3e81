"""Drives the JupyterLab that `errorlab start` opens, for the browser test and the benchmark."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from helpers import COMMAND, write
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Seconds. Tests wait for events, so this only ends a failure, however busy the machine is.
PATIENCE = 240
expect.set_options(timeout=1000 * PATIENCE)
# Until all of this holds, JupyterLab may drop a command to run cells, or change the metadata.
IS_READY = """() => {
  const panel = window.jupyterapp?.shell.currentWidget;
  const kernel = panel?.sessionContext?.session?.kernel;
  return kernel?.status === "idle" && kernel.connectionStatus === "connected"
    && panel.context.isReady && panel.sessionContext.isReady && panel.isRevealed
    && jupyterapp.commands.isEnabled("notebook:run-all-cells")
    && !document.getElementById("jupyterlab-splash");
}"""
KERNEL_DETAILS = """async () => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  await Promise.all([jupyterapp.restored, kernel.info, kernel.spec]);
}"""


def jupyterlab(folder):
    exposed = '{"LabApp": {"expose_app_in_browser": true}}'  # As window.jupyterapp.
    write(folder, {"JUPYTER_CONFIG_DIR/jupyter_lab_config.json": exposed})
    return jupyter([*COMMAND, "start", folder / "course"], folder)


@contextmanager
def jupyter(command, folder):
    """Yields the address that was printed. Jupyter's own settings are kept inside `folder`."""
    own = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(folder / name) for name in own} | {"BROWSER": "true"}
    # Jupyter picks a free port well before it takes it, so two at once could both pick 8888.
    environment["JUPYTER_PORT"] = str(20_000 + os.getpid() % 1000 * 10)
    log = folder / "log.txt"
    with log.open("w") as file:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=file, stderr=file)
    try:
        while not (address := listening_at(log.read_text())):
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        yield address
    finally:
        server.terminate()
        server.wait()


def listening_at(printed):
    """Jupyter prints its address before it listens there."""
    if found := re.search(r"http://127\.0\.0\.1:(\d+)/\S*token=\w+", printed):
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", found[1])):
            return found[0]


@contextmanager
def chromium(**page_options):
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("ERRORLAB_NEEDS_BROWSER") else pytest.skip
        stop("Chromium is not on the PATH. Install it to run the browser tests.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield new_page(browser, **page_options)
        browser.close()


def new_page(browser, **options):
    page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | options)
    page.set_default_timeout(1000 * PATIENCE)
    return page


def open_notebook(page, address, path):
    url = urlsplit(address)
    page.goto(f"http://{url.netloc}/lab/tree/{path}?reset&{url.query}")
    return ready_notebook(page)


def ready_notebook(page):
    """The notebook in front, once it has its kernel."""
    page.wait_for_function(IS_READY, polling=50)
    page.evaluate(KERNEL_DETAILS)
    return page.locator(".jp-Notebook:visible")


def menu(page, *labels):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(labels[0], exact=True).click()
    for label in labels[1:]:
        page.locator(".lm-Menu-itemLabel").get_by_text(label, exact=True).click()


def run_all(page, code_cells):
    menu(page, "Edit", "Clear Outputs of All Cells")
    menu(page, "Run", "Run All Cells")
    prompts = page.locator(".jp-Notebook:visible .jp-CodeCell .jp-InputPrompt")
    expect(prompts.last).to_have_text(f"[{code_cells}]:")


def close_notebook(page):
    """Saves only once the kernel has gone, as its going may change the notebook."""
    menu(page, "Kernel", "Shut Down Kernel")
    page.wait_for_function("!jupyterapp.shell.currentWidget.sessionContext.session")
    with page.expect_response(lambda r: "/api/contents/" in r.url and r.request.method == "PUT"):
        menu(page, "File", "Save Notebook")
    expect(page.locator(".jp-mod-dirty")).to_have_count(0)


def end_kernels(page, address):
    """A kernel that was left running would slow later tests, or be joined by one."""
    url = urlsplit(address)
    page.goto("about:blank")
    sessions = f"http://{url.netloc}/api/sessions"
    for session in page.request.get(f"{sessions}?{url.query}").json():
        page.request.delete(f"{sessions}/{session['id']}?{url.query}")


def state_of(explorer, box):
    """The values of an explorer's controls in a page."""
    positions = box.locator("input, select").evaluate_all("all => all.map(c => Number(c.value))")
    controls = zip(explorer.controls.items(), positions, strict=True)
    return {name: control.values[position] for (name, control), position in controls}


def settled_numbers(explorer, box):
    """Waits until the page shows what Python gives for the controls as they stand."""
    values = state_of(explorer, box)
    numbers = list(explorer.numbers_at(**values).values())
    expect(box.locator("dd")).to_have_text(numbers)
    return values, numbers


def take_hold(page, ring):
    """Presses the mouse on a ring, and returns its place and its panel's.

    JupyterLab lays cells out as they come into view, and may move the ring from under the mouse.
    """
    both = "ring => [ring, ring.parentElement].map(part => part.getBoundingClientRect().toJSON())"
    for _ in range(5):
        # In a notebook, a question that was just answered scrolls after the next frame.
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        ring.evaluate("ring => ring.scrollIntoView({block: 'center', behavior: 'instant'})")
        ring.hover()
        at, panel = ring.evaluate(both)
        x, y = at["x"] + at["width"] / 2, at["y"] + at["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        is_held = ring.evaluate("ring => ring.parentElement.onpointermove !== null")
        if is_held and ring.evaluate(both) == [at, panel]:
            return x, y, panel
        page.mouse.up()
    pytest.fail("The ring cannot be taken hold of.")


def drag(page, ring):
    """Towards the middle of the ring's panel and beyond, so that there is room to move."""
    x, y, panel = take_hold(page, ring)
    right = 1 if x < panel["x"] + 0.65 * panel["width"] else -1
    down = 1 if y < panel["y"] + 0.45 * panel["height"] else -1
    page.mouse.move(x + right * 0.25 * panel["width"], y + down * 0.2 * panel["height"], steps=4)
    page.mouse.up()


class SiteHandler(SimpleHTTPRequestHandler):
    """Notes every request. A browser refuses, and posts here, any that is for another host."""

    def log_message(self, *_):
        self.server.requests.append(f"{self.command} {self.path}")

    def end_headers(self):
        own = "'self' blob: data: 'unsafe-inline' 'unsafe-eval'"
        self.send_header("Content-Security-Policy", f"default-src {own}; report-uri /elsewhere")
        super().end_headers()


@contextmanager
def served(folder):
    """A plain file server. Yields its address and the list of requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SiteHandler, directory=folder)) as server:
        server.requests = []
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()


@contextmanager
def served_site(folder, *options):
    """Builds the site into a sub-folder of a file server. Yields its address and the requests."""
    with served(folder) as (host, requests):
        url = f"{host}/some/course"
        command = [*COMMAND, "site", folder / "some/course", "--url", url, *options]
        subprocess.run(command, check=True)
        yield url, requests
