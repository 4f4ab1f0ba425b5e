"""The settings that Claude Code takes only as arguments."""

from wrappers.timeline.settings import LaunchOption, SettingOption


def _switch(on: str, off: str = "") -> tuple[SettingOption, ...]:
    return SettingOption("off", "Off", off), SettingOption("on", "On", on)


LAUNCH_OPTIONS = (
    LaunchOption("brief", "Brief", _switch("Lets it message you with a tool, if your account has that."), "--brief"),
    LaunchOption(
        "system_prompt_snapshot",
        "System prompt snapshot",
        _switch("Reuses the conversation's first system prompt.", "Writes the system prompt afresh."),
        "--system-prompt-snapshot={}",
    ),
    LaunchOption(
        "exclude_dynamic_sections",
        "Exclude dynamic sections",
        _switch("Moves what is particular to this machine from the system prompt to the first message."),
        "--exclude-dynamic-system-prompt-sections",
    ),
    LaunchOption(
        "autocompact",
        "Auto-compact window",
        (SettingOption("auto", "Automatic"), *(SettingOption(f"{size}000", f"{size}k") for size in (100, 200, 500))),
        "--autocompact={}",
        also=r"[1-9][0-9]{5}|1000000",
    ),
)
