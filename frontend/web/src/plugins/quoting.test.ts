import { expect, test } from "vitest";
import { commandLine } from "./quoting";

test.each([
  [["python3", "./server.py", "--port=1"], "python3 ./server.py --port=1"],
  [["sh", "-c", 'a "b"\nc'], 'sh -c "a \\"b\\"\\nc"'],
  [["echo", "a\u202eb\u00a0", "日本語"], 'echo "a\\u{202e}b\\u{a0}" "日本語"'],
])("%j is shown as %s", (words, line) => {
  expect(commandLine(words)).toBe(line);
});
