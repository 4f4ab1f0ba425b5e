"""The version of Outrider and of its API, and what clients must know of that API beforehand."""

VERSION = "0.1.0"
PREFIX = "/api/v1"
MAX_BODY = 64 * 1024 * 1024
