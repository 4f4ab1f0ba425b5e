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
// When `strict`, as in the child of a run, none of them waives the asking.
function rulesFor(name, chosen, strict) {
  const rules = { "*": "ask" };
  for (const [wildcard, rule] of chosen) {
    if (!matches(wildcard, name)) continue;
    for (const [pattern, action] of Object.entries(typeof rule === "string" ? { "*": rule } : rule)) {
      putLast(rules, pattern, strict && action === "allow" ? "ask" : action);
    }
  }
  return rules;
}

function askByDefault(config, strict) {
  for (const id of new Set([...Object.keys(GUARDED), ...Object.keys(config.agent)])) {
    if (TOOLLESS.includes(id)) continue;
    const permission = { ...config.agent[id]?.permission };
    const chosen = [...Object.entries(config.permission ?? {}), ...Object.entries(permission)];
    for (const name of Object.hasOwn(GUARDED, id) ? GUARDED[id] : GUARDED.build) {
      putLast(permission, name, rulesFor(name, chosen, strict));
    }
    config.agent[id] = { ...config.agent[id], permission };
  }
}

// Under an account no other provider is on offer, and no configured key outranks the account's.
function useOnly(provider, config) {
  config.enabled_providers = [provider];
  delete config.provider?.[provider]?.options?.apiKey;
}

// Standard output is the spool, which keeps these in order with ACP's records, even while the host is down.
function tell(name, params) {
  if (!process.argv.includes("acp")) return;
  console.log(JSON.stringify({ jsonrpc: "2.0", method: `_outrider/${name}`, params }));
}

const loaded = Date.now();
const summaries = new Set();
const partsByMessage = new Map();

// ACP says nothing of compactions, of removed messages, and of any model request but a turn's last.
function report({ type, properties: { sessionID, messageID, info, part } = {} }) {
  // A fork announces each message that it copies.
  if (type === "message.updated" && info.finish && info.time.created >= loaded) {
    const { time, providerID, modelID, variant, tokens, cost } = info;
    tell("spent", { sessionID, message: { time, providerID, modelID, variant, tokens, cost } });
  }
  if (type === "message.removed") {
    tell("removed", { sessionID, sources: [messageID, ...(partsByMessage.get(messageID) ?? [])] });
  } else if (type === "session.compacted") {
    tell("compacted", { sessionID });
  } else if (type === "message.updated" && info.summary === true) {
    summaries.add(info.id);
    tell("summarising", { sessionID, messageID: info.id, error: info.error });
  } else if (type !== "message.part.updated") {
    return;
  } else if (part.type === "compaction") {
    tell("compacting", { sessionID, auto: part.auto });
  } else if (part.type === "text" && summaries.has(part.messageID)) {
    tell("summary", { sessionID, text: part.text });
  } else if (part.type === "tool" || part.type === "reasoning") {
    // ACP names these by ids of their own.
    partsByMessage.set(part.messageID, new Set(partsByMessage.get(part.messageID)).add(part.callID ?? part.id));
  }
}

const subAgents = new Set();
const responses = new Map();
const toldAs = new Map();

// ACP shows nothing of a sub-agent's work. A part is told when it starts and when it is whole.
function reportWork({ type, properties: { info, part } = {} }) {
  if (type === "message.updated" && info.role === "assistant" && !info.summary && subAgents.has(info.sessionID)) {
    responses.set(info.id, { role: info.role, providerID: info.providerID, modelID: info.modelID });
  }
  if (type !== "message.part.updated") return;
  const started = part.tool === "task" && part.state.status === "running" && part.state.metadata?.sessionId;
  if (started) subAgents.add(started);
  const message = responses.get(part.messageID);
  const stage = started || (part.type === "tool" ? part.state.status : "text" in part && (part.time?.end ? "whole" : "begun"));
  if (!(started || message) || !stage || stage === "pending" || toldAs.get(part.id) === stage) return;
  toldAs.set(part.id, stage);
  tell("part", { part, message });
}

export default async ({ client }, { hidden, prompted, strict, account }) => ({
  config: async (config) => {
    askByDefault(config, strict);
    if (account) useOnly(account.provider, config);
    tell("asking");
  },
  event: async ({ event }) => {
    report(event);
    reportWork(event);
  },
  // In a terminal, only this says which conversation the person is in.
  "chat.message": async ({ sessionID }) => {
    if (!prompted) return;
    const { data } = await client.session.get({ path: { id: sessionID } });
    if (data && !data.parentID) writeFileSync(prompted, sessionID);
  },
  "shell.env": async (_, { env }) => {
    for (const name of hidden) env[name] = undefined;
    if (account) env.XDG_DATA_HOME = account.data ?? undefined;
  },
});
