// Blocks the first paint, so that a chosen theme shows without a flash of the system's.
document.documentElement.dataset.theme = localStorage.getItem("outrider.theme") ?? "system";
