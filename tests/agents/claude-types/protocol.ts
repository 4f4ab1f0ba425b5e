import type * as sdk from "@anthropic-ai/claude-agent-sdk";

export type Protocol =
  | sdk.SDKMessage
  | sdk.SDKControlRequest
  | sdk.SDKControlResponse
  | sdk.PermissionResult
  | sdk.McpHttpServerConfig
  | sdk.Settings
  | sdk.EffortLevel;
