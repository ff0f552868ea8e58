"""A real Chromium: the one on PATH, or else Debian's or Playwright's, installed on first use."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright


def chromium_path():
    """None stands for Playwright's own build."""
    if not shutil.which("chromium") and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run("apt-get update && apt-get install -y chromium", shell=True, check=True)
    if path := shutil.which("chromium"):
        return path
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return None


@contextmanager
def _page(**options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1400, "height": 900}, **options)
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        # Label Studio's pages load tips and fonts from other hosts.
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        yield page
        browser.close()


@contextmanager
def logged_in_page(person):
    with _page(base_url=person.url) as page:
        page.goto("/user/login/")
        page.fill("input[name=email]", person.email)
        page.fill("input[name=password]", person.password)
        page.click("button[type=submit]")
        page.wait_for_url(lambda url: "/user/login" not in url)
        yield page


def admin_page(backend):
    login = backend.service.credentials.admin
    credentials = {"username": login.user, "password": login.password}
    return _page(base_url=backend.program.url, http_credentials=credentials)


def task_served_by(page, action):
    with page.expect_response(lambda response: "id=next_task" in response.url) as served:
        action()
    return served.value.json()


def submit(page):
    with page.expect_response(lambda response: "/annotations?" in response.url) as saved:
        page.get_by_role("button", name="submit").first.click()
    return saved.value
