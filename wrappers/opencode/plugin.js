// Makes OpenCode ask before commands and edits wherever the person's configuration is silent.
//
// The last matching rule wins, and no layer of configuration comes before the person's own, so no setting
// can add a mere default. A plugin sees the merged configuration, and changes it in memory only.

import { writeFileSync } from "node:fs";

const GUARDED = { build: ["bash", "edit"], general: ["bash", "edit"], plan: ["bash"], explore: ["bash"] };
const TOOLLESS = ["compaction", "summary", "title"];

function matches(wildcard, name) {
  const pattern = wildcard.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".");
  return new RegExp(`^${pattern}$`).test(name);
}

function putLast(object, key, value) {
  delete object[key];
  object[key] = value;
}

// "Ask", and then every rule that the person chose for this permission, in their order.
function rulesFor(name, chosen) {
  const rules = { "*": "ask" };
  for (const [wildcard, rule] of chosen) {
    if (!matches(wildcard, name)) continue;
    for (const [pattern, action] of Object.entries(typeof rule === "string" ? { "*": rule } : rule)) {
      putLast(rules, pattern, action);
    }
  }
  return rules;
}

function askByDefault(config) {
  for (const id of new Set([...Object.keys(GUARDED), ...Object.keys(config.agent)])) {
    if (TOOLLESS.includes(id)) continue;
    const permission = { ...config.agent[id]?.permission };
    const chosen = [...Object.entries(config.permission ?? {}), ...Object.entries(permission)];
    for (const name of Object.hasOwn(GUARDED, id) ? GUARDED[id] : GUARDED.build) {
      putLast(permission, name, rulesFor(name, chosen));
    }
    config.agent[id] = { ...config.agent[id], permission };
  }
}

export default async ({ client }, { hidden, prompted }) => ({
  config: async (config) => {
    askByDefault(config);
    if (process.argv.includes("acp")) console.log(JSON.stringify({ jsonrpc: "2.0", method: "_outrider/asking" }));
  },
  // In a terminal, only this says which conversation the person is in.
  "chat.message": async ({ sessionID }) => {
    if (!prompted) return;
    const { data } = await client.session.get({ path: { id: sessionID } });
    if (data && !data.parentID) writeFileSync(prompted, sessionID);
  },
  "shell.env": async (_, { env }) => {
    for (const name of hidden) env[name] = undefined;
  },
});
