/** Strokes on a 24 by 24 grid. */
const CIRCLE = "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17z";
const PATHS = {
  account: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8M5 20a7 6 0 0 1 14 0",
  agent: "M5 9h14v10H5zM12 9V5.5m-1-.5h2M9.5 13v2m5-2v2M2.5 13v2m19-2v2",
  alert: "M12 4 3 19.5h18zM12 10v4m0 2.7v.1",
  archive: "M3.5 5h17v4h-17zM5 9v10h14V9m-9 4h4",
  attach: "m19.5 11.5-7.3 7.3a4.6 4.6 0 0 1-6.5-6.5l7.8-7.8a3.1 3.1 0 0 1 4.4 4.4l-7.8 7.8a1.6 1.6 0 0 1-2.2-2.2l7-7",
  back: "m14.5 5-7 7 7 7",
  branch: "M7 4v11a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5c0-4 10-1 10-6a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5",
  changes: "M6 3.5h8l4.5 4.5v12.5H6zM12 8.5v5M9.5 11h5m-5 6h5",
  chart: "M4 20h16M7 16.5V11m5 5.5V5m5 11.5V8.5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m9.5 6 6 6-6 6",
  circle: CIRCLE,
  clock: `${CIRCLE}M12 7.5V12l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  compact: "M4 12h16M12 3v5.5M9 6l3 3 3-3m-3 15v-5.5M9 18l3-3 3 3",
  commit: "M12 8.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM3 12h5.5m7 0H21",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  done: `${CIRCLE}m-3.5 8.8 2.5 2.5 4.5-5`,
  down: "M12 5v14m-6-6 6 6 6-6",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  edit: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  execute: "m5 7 5 5-5 5m8 0h6",
  fetch: `${CIRCLE}M3.5 12h17M12 3.5c-4.5 5-4.5 12 0 17 4.5-5 4.5-12 0-17`,
  folder: "M3.5 5.5H9l2 2.5h9.5v10.5h-17z",
  gauge: "M5.5 18.5a8.5 8.5 0 1 1 13 0M12 13.5l3.5-4.5",
  handoff: "M4 8h15m-4-4 4 4-4 4M4 16h7m3 0h.1m3 0h.1",
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5",
  host: "M4 5h16v11H4zM9 20h6m-3-4v4",
  image: "M4 5h16v14H4zm0 11.5 5-4.5 7 7m-2.5-2.5L16 14l4 3.5M15.5 9.3v.1",
  inbox: "M3.5 13 6 5h12l2.5 8v6h-17zm0 0h5l1 2.5h5l1-2.5h5",
  info: `${CIRCLE}M12 11v5m0-8v.1`,
  keyboard: "M3 6.5h18v11H3zM7 10v.1m3.3-.1v.1m3.4-.1v.1M17 10v.1M8 14h8",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  logo: "m4.5 5.5 6.5 6.5-6.5 6.5m9-13L20 12l-6.5 6.5",
  logout: "M10 4H5v16h5m5-12 4 4-4 4m4-4H9.5",
  more: "M5 11.3a.7.7 0 1 0 0 1.4.7.7 0 0 0 0-1.4zm7 0a.7.7 0 1 0 0 1.4.7.7 0 0 0 0-1.4zm7 0a.7.7 0 1 0 0 1.4.7.7 0 0 0 0-1.4z",
  other: "m12 3.5 7.5 4.2v8.6L12 20.5l-7.5-4.2V7.7zM4.5 7.7 12 12l7.5-4.3M12 12v8.5",
  plus: "M12 5v14M5 12h14",
  power: "M12 3.5V11M7.5 6.5a7.5 7.5 0 1 0 9 0",
  progress: `${CIRCLE}M12 10.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z`,
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  question: `${CIRCLE}M9.5 9.8a2.5 2.5 0 1 1 3.7 2.2c-.8.4-1.2.9-1.2 1.6m0 2.8v.1`,
  read: "M6 3.5h8l4.5 4.5v12.5H6zM9.5 12h5m-5 4h5",
  reasoning: "M9.5 20.5h5M9.5 17c0-3-3.5-3.5-3.5-7.5a6 6 0 0 1 12 0c0 4-3.5 4.5-3.5 7.5z",
  redo: "m15 5 4.5 4.5L15 14m4.5-4.5H9.25a4.75 4.75 0 0 0 0 9.5H13",
  refresh: "M19.5 13a7.5 7.5 0 1 1-1.7-5.8L20 10m0-5v5h-5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zm5 11.5L20 20",
  send: "M12 19V5m-6 6 6-6 6 6",
  settings: "M4 8h9m4 0h3M4 16h3m4 0h9M15 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 14a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  shield: "m12 3.5 7 2.5v6c0 4-3 7-7 8.5C8 19 5 16 5 12V6z",
  star: "m12 4 2.5 5.3 5.7.7-4.2 4 1.1 5.7-5.1-2.8-5.1 2.8L8 14l-4.2-4 5.7-.7z",
  splitDown: "M4 5h16v14H4zm0 7h16",
  splitRight: "M4 5h16v14H4zm8 0v14",
  theme: "M20 14a8.2 8.2 0 1 1-10-10 6.8 6.8 0 0 0 10 10z",
  stop: "M7 7h10v10H7z",
  undo: "M9 5 4.5 9.5 9 14M4.5 9.5h10.25a4.75 4.75 0 0 1 0 9.5H11",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M5 19.5h14",
};

export type IconName = keyof typeof PATHS;

export function isIcon(name: string): name is IconName {
  return Object.hasOwn(PATHS, name);
}

/** Decoration, unless it has a label. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 24 24" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  );
}
