"""Draws the PNG icons in public/ from icon.svg. Run it after changing that file."""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PUBLIC = Path(__file__).with_name("public")
ICONS = {
    "icon-192.png": (192, ""),
    "icon-512.png": (512, ""),
    "icon-full.png": (512, "rect { rx: 0 }"),  # for systems that cut their own shape
    "badge.png": (96, "rect { display: none }"),  # Android's status bar shows only its outline
}

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    for name, (size, style) in ICONS.items():
        page.set_viewport_size({"width": size, "height": size})
        page.set_content(f"<style>body {{ margin: 0 }} {style}</style>{(PUBLIC / 'icon.svg').read_text()}")
        Image.open(io.BytesIO(page.screenshot(omit_background=True))).quantize(32).save(PUBLIC / name, optimize=True)
