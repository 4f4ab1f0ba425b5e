import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { operations } from "../api/schema";
import type { SearchResults } from "../api/types";

export type Query = operations["search"]["parameters"]["query"];

const TYPING_MS = 150;
const INDEXING_MS = 1_000;
const PAGE_HITS = 20;

/** The hits of a query. They are asked for again while a host indexes, and the last ones show until the next come. */
export function useResults(query: Query) {
  const key = JSON.stringify(query);
  const [state, setState] = useState<{ key?: string; results?: SearchResults; error?: string }>({});
  const [depth, setDepth] = useState({ key, hits: PAGE_HITS });
  const wanted = depth.key === key ? depth.hits : PAGE_HITS;

  useEffect(() => {
    const ending = new AbortController();
    const { signal } = ending;
    async function load() {
      try {
        let results = await page(query, signal);
        // A host that has had no time to look further ends a page early.
        while (results.next && results.hits.length < wanted) {
          const next = await page(
            { ...query, cursor: results.next, limit: Math.min(200, wanted - results.hits.length) },
            signal,
          );
          results = { ...next, hits: [...results.hits, ...next.hits] };
        }
        setState({ key, results });
        if (results.indexing.length > 0) timer = setTimeout(load, INDEXING_MS);
      } catch (error) {
        if (!signal.aborted) setState({ key, error: (error as Error).message });
      }
    }
    let timer = setTimeout(load, TYPING_MS);
    return () => {
      ending.abort();
      clearTimeout(timer);
    };
  }, [key, wanted]);

  return { ...state, fresh: state.key === key, more: () => setDepth({ key, hits: wanted * 2 }) };
}

function page(query: Query, signal: AbortSignal): Promise<SearchResults> {
  return reply(api.GET("/api/v1/search", { params: { query }, signal })) as Promise<SearchResults>; // The client widens pairs.
}
