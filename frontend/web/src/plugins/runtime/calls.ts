/**
 * What a plugin's frame or module may call. The host checks its capabilities. These requests carry the person's cookie,
 * so nothing that a plugin gives may lead one out of that plugin's own paths.
 */
import { api, apiUrl, Refused, reply } from "../../api/client";
import { sendToPlugin, watchPluginNews } from "../../state/live";
import type { ActivePlugin, Undo } from "./ActivePlugin";

/** A larger WebSocket frame would close the page's connection. */
const MAX_MESSAGE_BYTES = 60_000;
const METHOD = /^[a-z]+\.[a-z_]+$/;

type Params = Record<string, unknown>;
/** How the generated types spell any JSON object. */
type Body = Record<string, never>;

/** These go to the plugin's own server. */
const TO_SERVER = new Map<string, (plugin: ActivePlugin, params: Params) => unknown>([
  ["messages.send", sendMessage],
  ["operations.run", runOperation],
  ["routes.fetch", fetchRoute],
]);

export async function call(plugin: ActivePlugin, method: string, params: unknown): Promise<unknown> {
  if (plugin.stopped.aborted) throw new Refused(`The plugin ${plugin.id} has stopped.`, "plugin_disabled");
  if (!METHOD.test(method)) throw new Refused("A call is named like storage.get.", "unknown_method");
  const body = (params ?? {}) as Body;
  const toServer = TO_SERVER.get(method);
  if (toServer) return toServer(plugin, body);
  const path = { plugin: plugin.id, method };
  return (await reply(api.POST("/api/v1/plugins/{plugin}/calls/{method}", { params: { path }, body }))).result;
}

export function onMessage(plugin: ActivePlugin, listener: (message: object) => void): Undo {
  return watchPluginNews((news) => {
    if (news.plugin !== plugin.id || news.type !== "plugin_message") return;
    try {
      listener({ name: news.name, data: news.data, host: news.host });
    } catch (error) {
      plugin.report("listener", error);
    }
  });
}

function sendMessage(plugin: ActivePlugin, { name, data, host }: Params): void {
  const declared = plugin.manifest.contributes?.messages?.find((each) => each === name);
  if (!declared) throw new Refused(`${plugin.id} declares no such message.`, "not_found");
  if (new Blob([JSON.stringify([data, host])]).size > MAX_MESSAGE_BYTES) {
    throw new Refused(`A message may have ${MAX_MESSAGE_BYTES} bytes.`, "too_large");
  }
  sendToPlugin(plugin.id, declared, data, hostIn(host));
}

async function runOperation(plugin: ActivePlugin, { id, arguments: body = {}, host }: Params): Promise<unknown> {
  const declared = plugin.manifest.contributes?.operations?.find((each) => each.id === id);
  if (!declared) throw new Refused(`${plugin.id} declares no such operation.`, "not_found");
  const params = { path: { plugin: plugin.id, id: declared.id }, query: { host: hostIn(host) } };
  return (await reply(api.POST("/api/v1/plugins/{plugin}/operations/{id}", { params, body: body as Body }))).result;
}

async function fetchRoute(plugin: ActivePlugin, { method = "GET", path, query, body }: Params) {
  const segments = `${path}`.split("/");
  if (segments.shift() !== "" || segments.some((segment) => /^\.\.?$/.test(segment))) {
    throw new Refused("A route's path begins with a slash, and has no . or .. in it.", "bad_request");
  }
  const search = new URLSearchParams(query as Record<string, string>);
  const response = await fetch(
    apiUrl(`plugins/${plugin.id}/routes/${segments.map(encodeURIComponent).join("/")}?${search}`),
    {
      method: `${method}`,
      redirect: "error",
      ...(body !== undefined && { body: JSON.stringify(body), headers: { "content-type": "application/json" } }),
    },
  );
  return { status: response.status, text: await response.text() };
}

function hostIn(given: unknown): string | undefined {
  return typeof given === "string" ? given : undefined;
}
