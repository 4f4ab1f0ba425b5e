export default {
  "handoff.start": "引き継ぐ",
  "handoff.help": "新しいセッションが要約をもとにこの会話を続けます。このセッションはそのまま残ります。",
  "handoff.placeholder": "空欄の場合、エージェントが作業の状況を説明します。",
  "handoff.label": "引き継ぎ",
  "handoff.from": "{host} での {agent} との会話の要約から続けています。",
  "handoff.noFiles": "ファイルは {host} から別のホストへは移されません。",
  "handoff.digest": "要約",
};
