export default {
  "context.title": "コンテキスト",
  "context.compact": "コンテキストを圧縮",
  "context.help":
    "圧縮すると、エージェントが覚えているこの会話が要約に置き換わります。チャットの内容はすべて残ります。",
  "context.unsupported": "このエージェントはコンテキストの圧縮に対応していません。",
  "context.memoryFiles": "メモリファイル",
  "context.memory": "メモリ",
  "compaction.open": "コンテキストを圧縮中",
  "compaction.done": "コンテキストを圧縮しました",
  "compaction.auto": "自動で圧縮しました",
  "compaction.failed": "圧縮に失敗しました",
  "compaction.interrupted": "圧縮は中断されました",
  "compaction.no_result": "圧縮は結果を受け取れずに終了しました",
  "compaction.counts": "{before} → {after} トークン",
  "compaction.before": "圧縮前 {before} トークン",
  "compaction.noSummary": "エージェントは要約を示していません。",
};
