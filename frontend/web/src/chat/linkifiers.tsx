/** Lets a feature turn what a chat mentions, such as a path, into a link. */
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Session } from "../api/types";
import { Registry } from "../registry";

/** What never changes of a session, so that holding it renders nothing again. */
export type Place = Pick<Session, "id" | "host" | "cwd"> & {
  /** The folder, inside `cwd`, that a document's relative links start from. */
  linksFrom?: string;
};

export interface Mention {
  /** Inline code, the address of a Markdown link or image that is not a web address, a tool's title, or a diff's path. */
  source: "code" | "link" | "tool" | "diff";
  /** An agent wrote this: trust nothing about it. */
  text: string;
  /** For a diff, where its first hunk begins. */
  line?: number;
  session: Place;
}

/** The first that returns an element wins. It shows `label`, which is what would be there without it. */
export const linkifiers = new Registry<(mention: Mention, label: ComponentChildren) => VNode | undefined>();

export const ChatPlace = createContext<Place | undefined>(undefined);

export function Linkified({ children, ...mention }: Omit<Mention, "session"> & { children: ComponentChildren }) {
  const session = useContext(ChatPlace);
  if (!session) return children;
  for (const [, linkify] of linkifiers.all()) {
    const link = linkify({ ...mention, session }, children);
    if (link) return link;
  }
  return children;
}
