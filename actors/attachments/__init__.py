"""The files of prompts, kept privately in the home of the session's host."""
