const SAFE_SCHEMES = ["http:", "https:", "mailto:"];

/** The address to link to, if it is absolute and opening it runs nothing. */
export function safeHref(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { protocol, href } = new URL(address);
  return SAFE_SCHEMES.includes(protocol) ? href : undefined;
}
