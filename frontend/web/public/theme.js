// Blocks the first paint, so that a chosen theme shows without a flash of the system's. The page calls it again.
function paintTheme(id) {
  const root = document.documentElement;
  const palette = id.includes(".") ? JSON.parse(localStorage.getItem("outrider.palette")) : null;
  for (const token of [...root.style])
    if (root.style.getPropertyValue(token)[0] === "#") root.style.removeProperty(token);
  for (const [token, color] of Object.entries(palette?.colors ?? {})) root.style.setProperty(`--${token}`, color);
  root.dataset.theme = palette?.scheme ?? id;
}
paintTheme(localStorage.getItem("outrider.theme") ?? "system");
