"""Practice that runs on the site. The first build on a machine fetches Pyodide and NumPy."""

import os
import re
import shutil
from contextlib import contextmanager, suppress

import pytest
from helpers import LESSONS, cells_of
from jupyter_client.manager import run_kernel
from lab import CHROMIUM, PATIENCE, QUIET, chromium, served_site
from playwright.sync_api import expect
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from errorlab import explorers
from errorlab.exercises.practice import find_practice, practice_tasks

pytestmark = pytest.mark.slow
END = "#three-things-to-remember"
NOTE_ENDED_WORKER = """Worker = class extends Worker {
  terminate() { window.ended = this; super.terminate(); }
}"""
# The page ends a Run after 10 seconds by the clock. On a busy machine that could be any Run, so
# the timer is set only where a test asks for it.
UNTIMED = """{
  const set = setTimeout;
  window.setTimeout = (act, ms, ...rest) =>
    ms === 10_000 && !window.timed ? 0 : set(act, ms, ...rest);
}"""
# What a reader might type, and a part of the reason that they are then given.
SLIPS = {
    "evening_residuals": ("promised - took", "prediction minus truth"),
    "taxi_mean_error": ("np.mean(fare - 2 * km)", "fixed part of the fare"),
    "frost_mse": ("np.sum(residuals**2)", "sum"),
    "rain_baseline_mse": ("rain.mean()", "constant"),
    "oven_rmse": ("np.mean(squares)", "root"),
    "repaired_rmse": ("np.mean(250 - readings)", "amount to add"),
    "tram_mae": ("np.mean(residuals)", "sign"),
    "best_promises": ("[dry.mean(), wet.mean()]", "mean"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www")
    with served_site(folder) as (url, requests):
        assert (folder / "some/course/python/licences/index.html").is_file()
        yield url, requests


@pytest.fixture
def page():
    with chromium() as page:
        page.add_init_script(UNTIMED)
        yield page


def answers_to(name):
    """A slip that the practice declares, one that it does not, and the worked answer."""
    task = find_practice(name)
    slips = [f"{name} = {slip[1]}" for slip in task.wrong_workings[:1]]
    return [*slips, f"{task.worked.rsplit('  #')[0]} * 1.37", task.worked]


def run(page, name, code):
    """The lines of the verdict, as text."""
    box = page.locator(".practice", has=page.get_by_label(name, exact=True))
    box.get_by_label(name, exact=True).fill(code)
    box.get_by_role("button", name="Run").click()
    expect(box).to_have_attribute("aria-busy", "false")
    return " ".join(box.locator(".lines").inner_text().split())


def run_in_kernel(kernel, code):
    shown = []
    kernel.execute_interactive(code, output_hook=shown.append, stop_on_error=False, timeout=300)
    texts = [m["content"]["data"]["text/plain"] for m in shown if m["msg_type"] == "display_data"]
    return " ".join(" ".join(texts).replace("`", "").split())


def test_verdicts_are_a_kernels_word_for_word(site, page):
    compared = set()
    with run_kernel(startup_timeout=PATIENCE) as kernel:
        for lesson in LESSONS:
            page.goto(f"{site[0]}/{lesson.stem}.html{END}")
            left = set(page.locator(".practice label").all_text_contents())
            run_in_kernel(kernel, "%reset -f")
            for cell in cells_of(lesson, "code"):
                if not left:
                    break
                run_in_kernel(kernel, re.sub(r"(?m)^(explorers|plots)\..*\)$", "", cell))
                for name in left.intersection(re.findall(r'check\("(\w+)"', cell)):
                    blank = page.get_by_label(name, exact=True).input_value()
                    for answer in answers_to(name):
                        code = f"{blank}\n{answer}"
                        expected = run_in_kernel(kernel, f'{code}\n\ncheck("{name}")')
                        is_worked = answer == find_practice(name).worked
                        assert expected and (f"{name}: right" in expected) == is_worked
                        # A notebook's plain text may break a line after a hyphen.
                        assert run(page, name, code)[1:].replace(" ", "") == expected.replace(
                            " ", ""
                        )
                    left.remove(name)
                    compared.add(name)
            assert not left
            elsewhere = page.locator(".practice", has_text="needs more than NumPy")
            expect(elsewhere.get_by_role("link")).to_have_count(elsewhere.count())
    assert len(compared) > len(practice_tasks()) / 2


def test_code_that_goes_astray(site, page):
    url, requests = site
    name, right = "frost_mse", "frost_mse = np.mean(residuals**2)"
    requests.clear()
    page.add_init_script(NOTE_ENDED_WORKER)
    page.goto(f"{url}/01_mse.html{END}")
    box = page.locator(".practice").first
    for button in ("Hint", "Hint", "Show a worked answer"):
        box.get_by_role("button", name=button).click()
    expect(box.get_by_text("Hint 2 of")).to_be_visible()
    expect(box.locator(".result")).to_have_text("3.5")
    assert not [request for request in requests if "python/" in request or "worker" in request]

    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    run(page, name, f"print({markup!r})\nfrost_mse = {markup!r}")
    expect(box.locator("img")).to_have_count(0)
    page.reload()
    expect(box.locator(".printed")).to_have_text(markup)
    run(page, name, f"raise ValueError({markup!r})")
    expect(box.locator(".printed")).to_contain_text(f"ValueError: {markup}")
    expect(box.locator("img")).to_have_count(0)

    assert "only NumPy" in run(page, name, "frost_mse = mean_squared_error(y_true, third)")
    assert "frost_mse: wrong" in run(page, name, f"residuals *= 2\n{right}")
    assert "frost_mse: right" in run(page, name, right)
    page.evaluate("window.timed = true")
    assert "Stopped after 10 seconds" in run(page, name, "while True:\n    print('again')")
    page.evaluate("window.timed = false")
    assert 5_000 < len(box.locator(".printed").inner_text()) < 11_000

    box.get_by_label(name).fill("")
    box.get_by_label(name).press_sequentially("while True:\npass")
    expect(box.get_by_label(name)).to_have_value("while True:\n    pass")
    box.get_by_label(name).press("Shift+Enter")
    expect(box.get_by_text("Running…")).to_be_visible()
    page.evaluate("ended.dispatchEvent(new ErrorEvent('error'))")  # It must not end this Run.
    numbers = page.locator(".explorer dd").first
    before = numbers.inner_text()
    page.locator(".explorer input").first.press("End")
    expect(numbers).not_to_have_text(before)
    box.get_by_role("button", name="Stop").click()
    expect(box.locator(".lines")).to_contain_text("Stopped.")
    assert "frost_mse: right" in run(page, name, right)


def test_a_failed_download_is_explained_and_tried_again(site, page, tmp_path_factory):
    (packages,) = tmp_path_factory.getbasetemp().glob("www*[0-9]/some/course/python/packages.zip")
    page.goto(f"{site[0]}/01_mse.html{END}")
    away = packages.rename(packages.with_suffix(".away"))
    try:
        assert "Python did not load" in run(page, "frost_mse", "frost_mse = 3.5")
    finally:
        away.rename(packages)
    assert "frost_mse: right" in run(page, "frost_mse", "frost_mse = 3.5")


@contextmanager
def driven(browser, width):
    """Playwright cannot drive Debian's Firefox, so this is Selenium for both."""
    if browser == "firefox":
        kind, options, driver = webdriver.Firefox, webdriver.FirefoxOptions(), "geckodriver"
        program, service = shutil.which("firefox-esr") or shutil.which("firefox"), "FirefoxService"
    else:
        kind, options, driver = webdriver.Chrome, webdriver.ChromeOptions(), "chromedriver"
        program, service = CHROMIUM, "ChromeService"
        options.arguments.extend(QUIET)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
    if not (program and shutil.which(driver)):
        stop = pytest.fail if os.environ.get("ERRORLAB_NEEDS_BROWSER") else pytest.skip
        stop(f"This test needs {browser} and {driver} on the PATH.")
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    with kind(options=options, service=getattr(webdriver, service)(shutil.which(driver))) as window:
        size = {"width": width, "height": 750}
        window.browsing_context.set_viewport(window.current_window_handle, viewport=size)
        yield window


class Reader:
    def __init__(self, window):
        self.window = window

    def until(self, condition):
        return WebDriverWait(self.window, PATIENCE, 0.05).until(lambda _: condition())

    def find(self, selector, within=None):
        return (within or self.window).find_elements("css selector", selector)

    def reach(self, element):
        scroll = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
        self.window.execute_script(scroll, element)
        return element

    def follow(self, link, title):
        self.reach(link).click()
        self.until(lambda: self.window.title.startswith(title) and self.find("[data-page]"))
        self.until(lambda: self.window.execute_script("return document.readyState") == "complete")
        self.window.execute_script(UNTIMED)

    def guess(self, question):
        self.reach(self.find("button", question)[0]).click()
        assert "(your guess)" in self.find("[role=status]", question)[0].text

    def drag(self, live):
        """Frames arrive in any order, so this waits for the one that the controls ask for."""
        name, box = live.find_element("xpath", "..").get_attribute("data-name"), live.shadow_root
        explorer, handle = getattr(explorers, name)(), self.find(".handle, input", box)[-1]
        ActionChains(self.window).drag_and_drop_by_offset(self.reach(handle), 40, -10).perform()
        inputs = zip(explorer.controls.items(), self.find("input, select", box), strict=True)
        state = {key: c.values[int(shown.get_property("value"))] for (key, c), shown in inputs}
        numbers = list(explorer.numbers_at(**state).values())
        assert numbers != list(explorer.readout.values())
        self.until(lambda: [cell.text for cell in self.find("dd", box)] == numbers)

    def answer(self, box, code):
        editor = self.reach(self.find("textarea", box)[0])
        editor.send_keys(Keys.CONTROL, Keys.END)
        editor.send_keys(f"\n{code}")
        self.reach(self.find(".run", box)[0]).click()
        self.until(lambda: box.get_attribute("aria-busy") == "false")
        return self.find(".lines", box)[0].text

    def place(self):
        return self.window.execute_script("return scrollY")

    def sees(self):
        """The text, the code, the controls and the figures' numbers."""
        return self.window.execute_script("""
          const roots = [...document.querySelectorAll("errorlab-live")].map((l) => l.shadowRoot);
          const all = (css) => [document, ...roots].flatMap((r) => [...r.querySelectorAll(css)]);
          return [all("article, .question, dl").map((e) => e.innerText),
            all("textarea, [type=range], select").map((e) => e.value)];
        """)

    def reloads_and_finds_all_as_it_was(self):
        seen, place = self.sees(), pytest.approx(self.place(), abs=5)
        self.window.refresh()
        with suppress(TimeoutException):  # Figures fetch their frames. The asserts say more.
            self.until(lambda: self.sees() == seen and self.place() == place)
        assert self.sees() == seen
        assert self.place() == place


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_reader_does_the_first_four_lessons(site, browser, width):
    url, requests = site
    with driven(browser, width) as window:
        requests.clear()
        reader = Reader(window)
        window.get(f"{url}/")
        assert window.execute_script("return innerWidth") == width
        onward = ".start"
        for lesson in LESSONS[:4]:
            reader.follow(reader.find(onward)[-1], lesson.name[:2])
            for part in reader.find("errorlab-live, .practice"):
                reader.until(part.is_displayed)
                if name := part.get_attribute("data-name"):
                    slip, why = SLIPS[name]
                    said = reader.answer(part, f"{name} = {slip}")
                    assert f"{name}: wrong [" in said and why in said
                    assert f"{name}: right" in reader.answer(part, find_practice(name).worked)
                elif reader.find(".question", part.shadow_root):
                    reader.guess(part.shadow_root)
                else:
                    reader.drag(part)
            reader.reach(reader.find(END)[0])
            reader.until(lambda: reader.find(".current-page .done"))
            reader.reach(reader.find(".practice")[0])
            reader.reloads_and_finds_all_as_it_was()
            onward = "article p a"

        window.get(f"{url}/")
        assert len(reader.find("article .done")) == 4
        assert reader.find(".start")[0].text.startswith("Go on: Exercise 1")
        strays = {r for r in requests if not r.startswith("GET /some/course/")}
        assert strays <= {"GET /favicon.ico"}
        # One that left the site would have been noticed. This is our own server by another name.
        window.execute_script(f"fetch('{url.replace('127.0.0.1', 'localhost')}').catch(() => {{}})")
        reader.until(lambda: "POST /elsewhere" in requests)
