export default {
  "handoff.start": "移交",
  "handoff.help": "新会话将根据摘要继续此对话。此会话保持不变。",
  "handoff.placeholder": "留空时，智能体会说明当前进展。",
  "handoff.label": "移交",
  "handoff.from": "根据在 {host} 上与 {agent} 的对话摘要继续。",
  "handoff.noFiles": "文件不会从 {host} 带到其他主机。",
  "handoff.digest": "摘要",
};
