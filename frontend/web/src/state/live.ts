/** The one connection to the server, and all that is followed through it. */
import { computed, signal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { api, apiUrl, loggedOut } from "../api/client";
import { Socket } from "../api/socket";
import type { ServerFrame, Session, StoredDraft } from "../api/types";
import { toast } from "../ui/overlays";
import { Conversation } from "./conversation";
import { openedStored, storeChanges } from "./stored";

const KEPT_ASIDE = 30;

/** Newest first; undefined until the server has sent the list. */
export const sessions = signal<readonly Session[] | undefined>(undefined);
export const sessionsKnown = computed(() => sessions.value !== undefined);
/** Counts up whenever `GET /plugins` may answer differently, and at each connection. */
export const pluginChanges = signal(0);

const watched = new Map<string, { conversation: Conversation; views: number }>();
/** Those last shown, oldest first, so that a tab comes back at once and as it was left. */
const aside = new Map<string, Conversation>();
const draftWatchers = new Map<string, (draft: StoredDraft) => void>();
const pluginNewsListeners = new Set<(news: PluginNews) => void>();
const socket = new Socket(apiUrl("ws").replace(/^http/, "ws"), { opened, received, closed });

export const connection = socket.status;

export function connect(): void {
  socket.connect();
  // A connection that was open when the network changed may be dead without knowing it.
  addEventListener("online", () => socket.connect());
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && connection.value === "offline") socket.connect();
  });
}

/** Follows a session for as long as the component lives. Views of one session share one watch. */
export function useConversation(id: string): Conversation {
  const watch = useMemo(() => {
    const found = watched.get(id) ?? { conversation: resumed(id), views: 0 };
    watched.set(id, found);
    if (found.views++ === 0) found.conversation.watch();
    return found;
  }, [id]);
  useEffect(
    () => () => {
      if (--watch.views > 0) return;
      watched.delete(id);
      setAside(watch.conversation);
      socket.send({ type: "unwatch", session: id });
    },
    [id, watch],
  );
  return watch.conversation;
}

export function findSession(id = ""): Session | undefined {
  return sessions.value?.find((session) => session.id === id) ?? openedStored.value.get(id);
}

/** A session as the list has it, or as it last had it if the session has left. */
export function useListing(id: string): { listed?: Session; left?: Session } {
  const listed = useMemo(() => computed(() => findSession(id)), [id]).value;
  const last = useRef<Session>(undefined);
  if (listed) last.current = listed;
  return listed ? { listed } : { left: last.current?.id === id ? last.current : undefined };
}

function resumed(id: string): Conversation {
  const conversation = aside.get(id) ?? new Conversation(id, (frame) => socket.send(frame));
  aside.delete(id);
  return conversation;
}

function setAside(conversation: Conversation): void {
  conversation.pause();
  aside.set(conversation.id, conversation);
  for (const id of [...aside.keys()].slice(0, -KEPT_ASIDE)) aside.delete(id);
}

/** Follows a draft from now on. */
export function watchDraft(key: string, receive: (draft: StoredDraft) => void): void {
  draftWatchers.set(key, receive);
  socket.send({ type: "watch_draft", key });
}

export type PluginNews = Extract<ServerFrame, { plugin: string; host: string }>;

/** Follows plugins' notices, messages and statuses, until the returned function is called. */
export function watchPluginNews(listener: (news: PluginNews) => void): () => void {
  pluginNewsListeners.add(listener);
  return () => pluginNewsListeners.delete(listener);
}

export function sendToPlugin(plugin: string, name: string, data: unknown, host: string | null = null): void {
  socket.send({ type: "plugin_message", plugin, name, data, host });
}

function opened(): void {
  loggedOut.value = false;
  socket.send({ type: "watch_list" });
  socket.send({ type: "watch_conversations" });
  socket.send({ type: "watch_plugins" });
  socket.send({ type: "watch_plugin_news" });
  for (const { conversation } of watched.values()) conversation.watch();
  for (const key of draftWatchers.keys()) socket.send({ type: "watch_draft", key });
}

function received(frame: ServerFrame): void {
  if (frame.type === "sessions") {
    const kept = frame.whole ? [] : (sessions.value ?? []);
    const byId = new Map([...kept, ...frame.sessions].map((session) => [session.id, session]));
    sessions.value = [...byId.values()].sort((a, b) => b.created - a.created);
  } else if (frame.type === "draft") {
    draftWatchers.get(frame.key)?.(frame);
  } else if (frame.type === "conversations_changed") {
    storeChanges.value++;
    for (const { conversation } of watched.values()) conversation.retry();
  } else if (frame.type === "plugins_changed") {
    pluginChanges.value++;
  } else if ("plugin" in frame) {
    if (frame.type === "plugin_notice") toast(`${frame.plugin}: ${frame.text}`, { level: frame.level });
    for (const listener of pluginNewsListeners) listener(frame);
  } else if (frame.session) {
    watched.get(frame.session)?.conversation.receive(frame);
  } else if (frame.type === "refused") {
    console.error(`The server refused a frame: ${frame.reason}`);
  }
}

/** A browser does not say why a WebSocket was refused, so ask over HTTP. No reply means offline, which is known. */
async function closed(): Promise<void> {
  const status = await api.GET("/api/v1/hosts").then(
    ({ response }) => response.status,
    () => undefined,
  );
  if (status === 401) loggedOut.value = true;
}
