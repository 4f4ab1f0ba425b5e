// Blocks the first paint, so that a chosen theme shows without a flash of the system's. The page calls it again.
let paintedColors = {};

function paintTheme(id) {
  const { style, dataset } = document.documentElement;
  const palette = id.includes(".") ? JSON.parse(localStorage.getItem("outrider.palette")) : null;
  for (const token in paintedColors) style.removeProperty(`--${token}`);
  paintedColors = palette?.colors ?? {};
  for (const token in paintedColors) style.setProperty(`--${token}`, paintedColors[token]);
  dataset.theme = palette?.scheme ?? id;
}

paintTheme(localStorage.getItem("outrider.theme") ?? "system");
