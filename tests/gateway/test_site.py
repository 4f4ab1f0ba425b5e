import re

from hypothesis import given
from hypothesis import strategies as st

from gateway.site import Site

PIECES = ["Example.org", "[::1]", ":", "443", "80", "/", "outrider", ".", "%2f", '"', ";", "?", "#", "@", " ", "é"]


@given(st.sampled_from(["http://", "https://", "HTTPS://", ""]), st.lists(st.sampled_from(PIECES), max_size=5))
def test_a_url_is_refused_or_has_one_form_whose_path_is_safe_in_markup_and_cookies(scheme, pieces):
    try:
        site = Site.parse(scheme + "example.org" + "".join(pieces))
    except ValueError:
        return
    assert Site.parse(str(site)) == site
    assert re.fullmatch(r"[\w/.~-]*", site.prefix, re.ASCII)
    assert "//" not in site.prefix


def test_a_url_is_written_as_a_browser_writes_its_origin():
    assert Site.parse("HTTPS://Example.org:443/Tools/outrider/") == Site("https://example.org", "/Tools/outrider")
