const en = {
  "chart.empty": "{title}: no readings yet",
  "chart.peak": "Peak {value}",
} as const;
export default en;

declare module "../../i18n" {
  interface Messages extends Readonly<typeof en> {}
}
