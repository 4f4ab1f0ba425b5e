"""The records of the app-server that are deliberately not shown. A test holds these against Codex's own schema."""

from wrappers.wrapper import Json

_REPEATED_ELSEWHERE = """
    thread/started thread/compacted turn/diff/updated item/fileChange/outputDelta item/mcpToolCall/progress
    item/commandExecution/terminalInteraction item/autoApprovalReview/started item/autoApprovalReview/completed
    autoApprovalReview/strictReviewRequired hook/started modelProvider/authRecoveryCompleted
"""
_BOOKKEEPING = """
    thread/readState/changed thread/archived thread/unarchived thread/deleted thread/closed thread/reverted
    thread/name/updated thread/section/changed thread/attachment/updated thread/goal/updated thread/goal/cleared
    thread/prediction/updated thread/queue/changed thread/project/updated thread/environment/connected
    thread/environment/disconnected project/changed skills/changed app/list/updated remoteControl/status/changed
    account/updated account/gatewayOAuth/changed model/verification
    model/safetyBuffering/updated turn/moderationMetadata deprecationNotice
"""
_OF_FEATURES_NOT_USED = """
    thread/sample/textDelta thread/search/partial command/exec/outputDelta process/outputDelta process/exited
    fs/changed fuzzyFileSearch/sessionUpdated fuzzyFileSearch/sessionCompleted account/login/completed
    mcpServer/oauthLogin/completed mcpServer/event/stream/notification externalAgentConfig/import/progress
    externalAgentConfig/import/completed windows/worldWritableWarning windowsSandbox/setupCompleted
    thread/realtime/started thread/realtime/itemAdded thread/realtime/item/started thread/realtime/item/completed
    thread/realtime/item/transcript/delta thread/realtime/transcript/delta thread/realtime/transcript/done
    thread/realtime/outputAudio/delta thread/realtime/sdp thread/realtime/error thread/realtime/closed
"""
QUIET_NOTIFICATIONS = frozenset((_REPEATED_ELSEWHERE + _BOOKKEEPING + _OF_FEATURES_NOT_USED).split())

QUIET_ITEMS = frozenset({"hookPrompt", "functionCallOutput", "enteredReviewMode", "exitedReviewMode"})
"""Input to the model that the person did not write, and what repeats a review's prompt and its answer."""

_WHY = "Outrider does not support this request"
REFUSED_REQUESTS: dict[str, Json | None] = {
    "item/tool/call": {"success": False, "contentItems": [{"type": "inputText", "text": _WHY}]},
    "execCommandApproval": {"decision": {"denied": {"rejection": _WHY}}},
    "applyPatchApproval": {"decision": {"denied": {"rejection": _WHY}}},
    "account/chatgptAuthTokens/refresh": None,
    "attestation/generate": None,
}
"""Each with the result that says no, or None where only an error can."""

QUIET_RECORDS = frozenset(
    {
        "session_meta",
        "turn_context",
        "world_state",
        "compacted",
        "inter_agent_communication_metadata",
        "token_usage_record",
        "token_count",
        "thread_settings_applied",
        "entered_review_mode",
        "exited_review_mode",
        "mcp_tool_call_end",
    }
)
"""The lines of a rollout that make no item of their own."""
