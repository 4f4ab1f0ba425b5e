/** Best first, and otherwise in the given order. Each word of the query must match, as a run or as scattered letters. */
export function ranked<Entry>(entries: readonly Entry[], query: string, text: (entry: Entry) => string): Entry[] {
  const words = folded(query).split(/\s+/).filter(Boolean);
  return entries
    .map((entry) => {
      const haystack = folded(text(entry));
      return { entry, cost: words.reduce((sum, word) => sum + cost(word, haystack), 0) };
    })
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost)
    .map(({ entry }) => entry);
}

/** The start of the text beats the start of a word, that beats any other run, and that beats letters with gaps. */
function cost(word: string, text: string): number {
  if (text.startsWith(word)) return 0;
  if (text.includes(` ${word}`)) return 1;
  if (text.includes(word)) return 2;
  let [from, gaps] = [0, 0];
  for (const letter of word) {
    const at = text.indexOf(letter, from);
    if (at < 0) return Infinity;
    gaps += text[at - 1] === " " ? 1 : at - from;
    from = at + letter.length;
  }
  return 3 + gaps;
}

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
