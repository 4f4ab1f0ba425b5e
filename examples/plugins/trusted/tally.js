// All that is added through `outrider` goes when the plugin is disabled. `outrider.stopped` ends the rest.
export function activate(outrider) {
  const tally = async () => `Sessions: ${(await outrider.call("sessions.list")).length}`;

  outrider.addCommand({ id: "count", title: "Count sessions", icon: "chart", run: async () => outrider.toast(await tally()) });
  outrider.addMenuEntry({ location: "sidebar", command: "count" });
  outrider.addSidebarPanel({
    id: "tally",
    title: "Tally",
    icon: "chart",
    draw(element) {
      const refresh = async () => (element.textContent = await tally());
      refresh();
      addEventListener("focus", refresh);
      return () => removeEventListener("focus", refresh);
    },
  });
}
