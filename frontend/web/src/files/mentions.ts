/** Finds the file, if any, that a piece of a chat names. It goes by the text alone, and asks no host. */
import type { Mention } from "../chat/linkifiers";

const LONGEST = 1_000;
const POSITION = /(?::(\d{1,9})(?:[:-]\d+)?|#L(\d{1,9})(?:C\d+)?(?:-L?\d+(?:C\d+)?)?)$/;
const PLAIN_PATH = /^[\p{L}\p{M}\p{N}_./@+()[\]-]+$/u;
const ANY_EXTENSION = /\.[a-z][a-z\d]{0,9}$/i;
/** Without a slash, only these tell `main.py` from `console.log` or `example.com`. */
const KNOWN_EXTENSION =
  /\w\.(c|cc|cpp|cs|css|csv|go|h|hpp|html|ini|java|jpe?g|json|[cm]?[jt]sx?|kt|lock|lua|md|php|png|py|rb|rs|rst|scss|sh|sql|svelte|svg|swift|toml|txt|vue|xml|ya?ml)$/;

export function mentionedFile(mention: Mention): { path: string; line?: number } | undefined {
  const { source, text, session } = mention;
  if (text.length > LONGEST) return undefined;
  const position = source === "diff" ? null : POSITION.exec(text);
  const line = Number(position?.[1] ?? position?.[2]) || mention.line;
  const written = text.slice(0, position?.index);
  const named = source === "link" ? linkTarget(written) : written;
  if (!named || ((source === "code" || source === "tool") && !looksLikePath(named, line))) return undefined;
  const root = segments(session.cwd);
  const start = source === "link" ? `${session.cwd}/${session.linksFrom ?? ""}` : session.cwd;
  const whole = segments(named.startsWith("/") ? named : `${start}/${named}`);
  const inside = whole.length > root.length && root.every((segment, index) => whole[index] === segment);
  return inside ? { path: whole.slice(root.length).join("/"), line } : undefined;
}

function looksLikePath(text: string, line?: number): boolean {
  if (!PLAIN_PATH.test(text)) return false;
  if (!text.includes("/")) return KNOWN_EXTENSION.test(text);
  return line !== undefined || text.startsWith("/") || ANY_EXTENSION.test(text);
}

function linkTarget(address: string): string | undefined {
  const path = address.replace(/^file:\/\/(?=\/)/, "").replace(/#.*/s, "");
  if (/^[a-z][\w+.-]*:/i.test(path)) return undefined;
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // a percent sign that is part of the name
  }
}

function segments(path: string): string[] {
  const kept: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "..") kept.pop();
    else if (segment && segment !== ".") kept.push(segment);
  }
  return kept;
}
