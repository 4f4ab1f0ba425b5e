"""Reads Codex's errors."""

from wrappers.failures import Cause, cause_of_status
from wrappers.wrapper import Json

_CAUSES: dict[str, Cause] = {
    "unauthorized": "unauthorized",
    "rateLimitExceeded": "rate_limited",
    "usageLimitExceeded": "quota_spent",
    "sessionBudgetExceeded": "credit_spent",
    "apiKeySpendLimitExceeded": "credit_spent",
    "projectSpendLimitExceeded": "credit_spent",
    "organizationSpendLimitExceeded": "credit_spent",
    "serverOverloaded": "overloaded",
    "internalServerError": "overloaded",
    "flexUnavailable": "overloaded",
}


def cause_of(error: Json) -> Cause:
    if error["message"].startswith("Missing environment variable"):  # a provider's key; it has no code of its own
        return "not_logged_in"
    if error["message"].startswith("Quota exceeded"):  # an API account's credit, under the code of a plan's limit
        return "credit_spent"
    info = error.get("codexErrorInfo")
    if isinstance(info, dict):
        statuses = (details.get("httpStatusCode") for details in info.values() if isinstance(details, dict))
        return cause_of_status(next(statuses, None))
    return _CAUSES.get(info or "", "error")


def words_of(error: Json) -> str:
    return "\n".join(filter(None, (error["message"], error.get("additionalDetails"))))
