export default {
  "review.command": "审查代码…",
  "review.title": "审查代码",
  "review.what": "审查内容",
  "review.tree": "未提交的更改",
  "review.base": "相对于某个分支的更改",
  "review.commit": "单个提交",
  "review.text": "其他内容",
  "review.field.base": "基准分支",
  "review.field.commit": "提交哈希",
  "review.field.text": "说明",
  "review.unasking": "审查者会在智能体的沙盒中直接运行命令，不会询问。",
  "review.start": "开始审查",
};
