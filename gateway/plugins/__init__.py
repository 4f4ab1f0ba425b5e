"""What plugins may call, and how their tools, routes, messages, operations and slash commands are reached."""
