export default {
  "chart.empty": "{title}：暂无读数",
  "chart.peak": "峰值 {value}",
};
