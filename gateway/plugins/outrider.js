// The frame's end of the bridge, version 1: import { call, on } from "./outrider.js".
const { port1: port, port2: pagesPort } = new MessageChannel();
const waiting = new Map();
const listeners = new Map();
const latest = new Map();
let lastId = 0;

/** Resolves to the result, or rejects with an error that has a `code`. */
export function call(method, params = {}) {
  return new Promise((resolve, reject) => {
    port.postMessage(JSON.stringify({ id: ++lastId, method, params }));
    waiting.set(lastId, { resolve, reject });
  });
}

/** Listens for `context`, `theme` or `message`. The first two are told at once, if they are known. */
export function on(event, listener) {
  listeners.set(event, [...(listeners.get(event) ?? []), listener]);
  if (latest.has(event)) listener(latest.get(event));
}

port.onmessage = ({ data: { id, result, error, event, data } }) => {
  if (event) {
    if (event !== "message") latest.set(event, data);
    for (const listener of listeners.get(event) ?? []) listener(data);
  } else if (error) waiting.get(id)?.reject(Object.assign(new Error(error.reason), { code: error.code }));
  else waiting.get(id)?.resolve(result);
  waiting.delete(id);
};
parent.postMessage({ bridge: 1 }, "*", [pagesPort]);

const root = document.documentElement;
on("context", ({ language }) => root.setAttribute("lang", language));
on("theme", ({ scheme, tokens }) => {
  root.style.colorScheme = scheme;
  for (const [name, value] of Object.entries(tokens)) root.style.setProperty(`--${name}`, value);
});

const tellHeight = () => port.postMessage(JSON.stringify({ height: root.getBoundingClientRect().height }));
new ResizeObserver(tellHeight).observe(root);
on("context", () => queueMicrotask(tellHeight)); // a frame that is out of sight gets no word from its observer
