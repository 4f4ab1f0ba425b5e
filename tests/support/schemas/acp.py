"""The Agent Client Protocol, as the models of its official package describe it."""

from typing import Literal

from acp import schema
from pydantic import BaseModel

from tests.support.schemas.strict import check_model, known


class SetModel(BaseModel):
    """ACP has dropped ``session/set_model``. Gemini CLI still offers its models in no other way."""

    sessionId: str
    modelId: str


class Envelope(BaseModel):
    jsonrpc: Literal["2.0"]
    id: int | str = 0
    method: str = ""
    params: dict = {}
    result: dict = {}
    error: schema.Error | None = None


CALLS = {
    "initialize": schema.InitializeRequest,
    "session/new": schema.NewSessionRequest,
    "session/load": schema.LoadSessionRequest,
    "session/resume": schema.ResumeSessionRequest,
    "session/fork": schema.ForkSessionRequest,
    "session/list": schema.ListSessionsRequest,
    "session/set_config_option": schema.SetSessionConfigOptionSelectRequest,
    "session/set_mode": schema.SetSessionModeRequest,
    "session/set_model": SetModel,
    "session/prompt": schema.PromptRequest,
}
NOTIFICATIONS = {"session/cancel": schema.CancelNotification}
ELICITATION_RESULTS = {
    "accept": schema.AcceptElicitationResponse,
    "decline": schema.DeclineElicitationResponse,
    "cancel": schema.CancelElicitationResponse,
}


def check(record):
    check_model(Envelope, record)
    if "method" in record:
        check_model(known(CALLS if "id" in record else NOTIFICATIONS, record["method"]), record["params"])
    elif "result" in record:
        result = record["result"]
        check_model(ELICITATION_RESULTS.get(result.get("action"), schema.RequestPermissionResponse), result)
