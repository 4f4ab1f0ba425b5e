"""axe-core, run on the page as it stands."""

from tests.frontend.web.driver import WEB

AXE = WEB / "node_modules" / "axe-core" / "axe.min.js"


def assert_accessible(page):
    """No serious or critical finding, in the light theme or the dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    findings = []
    for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        violations = page.evaluate(
            "async options => (await axe.run({...options, resultTypes: ['violations']})).violations", options
        )
        findings += [
            f"{scheme}: {violation['id']} at {node['target']}: {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
    assert not findings, "\n".join(findings)
