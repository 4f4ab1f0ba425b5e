"""Background commands and scheduled prompts, each owned by the host that runs it."""
