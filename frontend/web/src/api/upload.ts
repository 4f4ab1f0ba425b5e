import { reply } from "./client";

export interface Watch {
  /** Gets the part that has been sent, from 0 to 1. */
  onProgress?(part: number): void;
  signal?: AbortSignal;
}

/** Sends a file as a request's body. `fetch` would not tell how far it is. */
export function upload<Body>(method: string, url: string, content: Blob, { onProgress, signal }: Watch = {}) {
  const request = new XMLHttpRequest();
  return reply<Body>(
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => request.abort());
      request.upload.onprogress = ({ loaded, total }) => onProgress?.(total ? loaded / total : 1);
      request.onerror = request.onabort = reject;
      request.onload = () => {
        const { response: body, status } = request;
        resolve({ data: body, error: body, response: new Response(null, { status }) });
      };
      request.open(method, url);
      request.responseType = "json";
      request.send(content);
    }),
  );
}
