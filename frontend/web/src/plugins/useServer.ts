import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Plugin, PluginHost, PluginServer } from "../api/types";
import { watchPluginNews } from "../state/live";
import { poll } from "../state/polling";
import { paramsOn } from "./api";

/** A plugin's server on a host, where it can have one. Asking does not start it. */
export function useServer(plugin: Plugin, host: PluginHost, intervalMs: number) {
  const [found, setFound] = useState<{ server?: PluginServer; error?: string }>({});
  const possible = plugin.enabled && !!plugin.manifest.server && host.state === "installed";

  function refresh(): Promise<void> {
    return reply(api.GET("/api/v1/plugins/{plugin}/server", { params: paramsOn(plugin, host.name) })).then(
      (server) => setFound({ server }),
      (error) => setFound({ error: error.message }),
    );
  }

  useEffect(() => {
    if (!possible) return;
    const endPolling = poll(refresh, intervalMs);
    const endWatching = watchPluginNews((news) => {
      if (news.type === "plugin_status" && news.plugin === plugin.id && news.host === host.name) void refresh();
    });
    return () => {
      endPolling();
      endWatching();
      setFound({});
    };
  }, [possible]);

  return { ...(possible ? found : {}), refresh };
}
