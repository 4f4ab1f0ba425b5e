export default {
  "guard.command": "リソース制限…",
  "guard.title": "このセッションのリソース制限",
  "guard.limit.memory_mb": "停止するメモリ量 (MB)",
  "guard.limit.processes": "停止するプロセス数",
  "guard.limit.open_files": "停止するオープンファイル数",
  "guard.limit.spool_mb": "一時停止する未読出力 (MB)",
  "guard.limit.cpu_percent": "警告する CPU 使用率 (%)",
  "guard.limit.cpu_seconds": "警告までの高負荷時間（秒）",
  "guard.help": "空欄はホストの設定を使い、制限が 0 なら無制限です。ホストを脅かすセッションは、それでも停止されます。",
  "guard.save": "保存",
  "guard.saveAndUnpark": "保存して保留を解除",
  "guard.parked": "保留中",
  "guard.parkedHelp":
    "ガードがこのセッションを 1 時間に 3 回停止しました。保留を解除するまでプロンプトを受け付けません。",
  "guard.helperParked": "ヘルパー {name} は保留中です",
  "guard.unpark": "保留を解除",
};
