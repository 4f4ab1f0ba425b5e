"""Points the real agents at the scripted model, in a scratch home.

No configuration here chooses a permission mode: the tests prove that Outrider asks by default.
"""

import json
import os
import shutil
from pathlib import Path

LATEST = os.environ.get("OUTRIDER_TEST_LATEST")
"""The folder in which ``make test-latest`` has installed the newest agents."""
AGENTS = Path(LATEST or Path(__file__).parents[1] / "agents").resolve()
MODULES = AGENTS / "node_modules"
PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "opencode": "opencode-ai",
}
CREDENTIALS = {"ANTHROPIC_API_KEY": "dummy", "SCRIPTED_API_KEY": "dummy", "GEMINI_API_KEY": "dummy"}

# Whether an approved command gets out of Codex's sandbox depends on how soon it fails there, and so on the load.
_NO_SANDBOX = 'sandbox_mode = "danger-full-access"\n'
_CODEX_CONFIG = """\
model = "gpt-5.5"
model_provider = "scripted"
suppress_unstable_features_warning = true
analytics.enabled = false
features.plugins = false
features.default_mode_request_user_input = true
tools.update_plan.enabled = true

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 1
"""


def agent_environment(home: Path, model_port: int) -> dict[str, str]:
    """Write each agent's configuration under ``home``, and return a whole environment to run them in."""
    assert (MODULES / ".bin").is_dir(), "The agents are not installed: run `npm ci` in tests/agents."
    url = f"http://127.0.0.1:{model_port}"
    (home / "tmp").mkdir(parents=True, exist_ok=True)
    node = Path(shutil.which("node")).parent
    return {
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "PATH": os.pathsep.join([str(MODULES / ".bin"), str(node), "/usr/bin", "/bin"]),
        "LANG": "C.UTF-8",
        "NODE_COMPILE_CACHE": str(MODULES / ".cache" / "node"),
        **CREDENTIALS,
        **_claude(home, url),
        **_codex(home, url),
        **_opencode(home, url),
        **_gemini(home, url),
    }


def restore_codex_sandbox(home: Path) -> None:
    config = home / ".codex" / "config.toml"
    config.write_text(config.read_text().replace(_NO_SANDBOX, ""))


def installed_version(harness_id: str) -> str:
    return json.loads((MODULES / PACKAGES[harness_id] / "package.json").read_text())["version"]


def without_credentials(environment: dict[str, str]) -> dict[str, str]:
    """Return the environment of a person who has logged in to nothing."""
    return {name: value for name, value in environment.items() if name not in CREDENTIALS}


def _claude(home, url):
    return {
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",  # its default model is offered no checklist otherwise
        "CLAUDE_CODE_MAX_RETRIES": "1",
        "CLAUDE_CODE_TMPDIR": str(home / "tmp"),
    }


def _codex(home, url):
    _write(home / ".codex" / "config.toml", _NO_SANDBOX + _CODEX_CONFIG.format(url=url))
    return {}


def _opencode(home, url):
    model = {
        "reasoning": True,
        "modalities": {"input": ["text", "image"], "output": ["text"]},
        "limit": {"context": 200_000, "output": 8_000},
        "cost": {"input": 1, "output": 2},
    }
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "{env:SCRIPTED_API_KEY}"},
        "models": dict.fromkeys(["one", "three", "two"], model),
    }
    config = {
        "model": "scripted/one",
        "enabled_providers": ["scripted"],
        "provider": {"scripted": provider},
        "share": "disabled",
        "snapshot": False,
    }
    _write(home / ".config" / "opencode" / "opencode.json", json.dumps(config))
    switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "1" for name in switches}}


def _gemini(home, url):
    settings = {
        "model": {"name": "gemini-2.5-pro"},  # has a checklist tool, and needs no routing call as auto does
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False, "maxAttempts": 2},
    }
    _write(home / ".gemini" / "settings.json", json.dumps(settings))
    return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "1"}


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
