export default {
  "chart.empty": "{title}: まだ測定値がありません",
  "chart.peak": "最大 {value}",
};
