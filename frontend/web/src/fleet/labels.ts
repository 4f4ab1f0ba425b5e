/** A label holds neither a space nor a comma, so either separates them. */
export function labelsIn(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
