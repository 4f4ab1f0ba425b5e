/** Conditions as text, such as `session.state == 'idle' && !(phone || session.archived)`. */
type Term = (context: object) => unknown;

const TOKEN = /&&|\|\||[=!]=|'[^']*'|[\w.-]+|\S/g;
const CONSTANTS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const parsed = new Map<string, Term>();

/** No condition always holds. A key that the context lacks is null. */
export function holds(condition: string | undefined, context: object): boolean {
  if (condition === undefined) return true;
  const term = parsed.get(condition) ?? parse(condition);
  parsed.set(condition, term);
  return Boolean(term(context));
}

function parse(condition: string): Term {
  const tokens: string[] = condition.match(TOKEN) ?? [];
  const take = (token: string) => tokens[0] === token && tokens.shift();
  const unexpected = (token?: string) => new Error(`Unexpected ${token ?? "end"} in the condition "${condition}"`);

  function series(operator: string, next: () => Term, quantifier: "some" | "every"): Term {
    const terms = [next()];
    while (take(operator)) terms.push(next());
    return (context) => terms[quantifier]((term) => term(context));
  }
  const either = (): Term => series("||", () => series("&&", comparison, "every"), "some");

  function comparison(): Term {
    const left = operand();
    const operator = take("==") || take("!=");
    if (!operator) return left;
    const right = operand();
    return (context) => (left(context) === right(context)) === (operator === "==");
  }

  function operand(): Term {
    const token = tokens.shift();
    if (token === "!") {
      const negated = operand();
      return (context) => !negated(context);
    }
    if (token === "(") {
      const inner = either();
      if (!take(")")) throw unexpected(tokens[0]);
      return inner;
    }
    if (token === undefined) throw unexpected();
    if (/^'.*'$/s.test(token)) return () => token.slice(1, -1);
    if (/^-?\d+(\.\d+)?$/.test(token)) return () => Number(token);
    if (CONSTANTS.has(token)) return () => CONSTANTS.get(token);
    if (!/^[a-z]/i.test(token)) throw unexpected(token);
    return (context) => token.split(".").reduce(member, context);
  }

  const whole = either();
  if (tokens.length) throw unexpected(tokens[0]);
  return whole;
}

function member(owner: unknown, name: string): unknown {
  return owner && Object.hasOwn(owner, name) ? ((owner as Record<string, unknown>)[name] ?? null) : null;
}
