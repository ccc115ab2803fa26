"""Headless Chromium that can reach loopback only."""

import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Stands for a tunnel: the browser finds this name on loopback.
PUBLIC_NAME = "triage.test"
ARGUMENTS = [
    f"--host-resolver-rules=MAP {PUBLIC_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@asynccontextmanager
async def chromium():
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=CHROMIUM, args=ARGUMENTS) as browser,
    ):
        yield browser


@asynccontextmanager
async def tab(browser, url, **options):
    """A fresh profile. A dialog, or anything that the content security policy had to block, fails the test."""
    async with await browser.new_context(base_url=url, **options) as context:
        page, faults = await context.new_page(), []
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        yield page
        assert faults == []


async def press(page, name, role="button"):
    async with page.expect_navigation():
        await page.get_by_role(role, name=name, exact=True).first.click()


async def sign_in(page, token, path="/"):
    await page.goto(path)
    await page.get_by_label("Admin token").fill(token)
    await press(page, "Sign in")


async def shown(page, selector="main"):
    return " ".join((await page.locator(selector).first.inner_text()).split())
