// Counts work without a clock, so that a test of how it grows gives one result on any machine.
import { Session } from "node:inspector/promises";
import { setFlagsFromString } from "node:v8";

type Matcher = (at: number, next: (end: number) => boolean) => boolean;

const TOKEN =
  /\\[pPu]\{[^}]*\}|\\u[\da-fA-F]{4}|\\x..|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|:|<\w+>))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
const BOUNDS: Record<string, string> = { "*": "0,", "+": "1,", "?": "0,1" };
// oxlint-disable-next-line typescript/unbound-method
const { exec } = RegExp.prototype;

/** V8 does not say how many steps a regular expression took, so this runs it again by plain backtracking, and counts. */
class Backtracker {
  private steps = 0;
  private text = "";
  private readonly tokens: string[];
  private readonly whole: Matcher;

  constructor(private readonly pattern: RegExp) {
    this.tokens = pattern.source.match(TOKEN)!;
    this.whole = this.alternatives();
  }

  /** The steps from `from` to the match that starts at `found`, or to the last place tried if there is none. */
  stepsOn(text: string, from: number, found?: number) {
    [this.text, this.steps] = [text, 0];
    const anchored = this.pattern.sticky || (this.pattern.source.startsWith("^") && !this.pattern.multiline);
    const last = found ?? (anchored && !this.pattern.source.includes("|") ? from : text.length);
    for (let at = from; at <= (this.pattern.sticky ? from : last); at++)
      if (this.whole(at, () => true) !== (at === found)) throw new Error(`${this.pattern} is not modelled.`);
    return this.steps;
  }

  private alternatives(): Matcher {
    const options = [this.sequence()];
    while (this.tokens.shift() === "|") options.push(this.sequence());
    return (at, next) => options.some((option) => option(at, next));
  }

  private sequence(): Matcher {
    if (["|", ")", undefined].includes(this.tokens[0])) return (at, next) => next(at);
    const first = this.repeated(this.atom());
    const rest = this.sequence();
    return (at, next) => first(at, (end) => rest(end, next));
  }

  private atom(): Matcher {
    const token = this.tokens[0];
    if (token === "(?<=" || token === "(?<!") {
      const before = [...this.tokens];
      this.tokens.shift();
      this.alternatives();
      return this.oneStep(before.slice(0, before.length - this.tokens.length).join(""));
    }
    this.tokens.shift();
    if (!token.startsWith("(")) return this.oneStep(token);
    const inner = this.alternatives();
    if (token !== "(?=" && token !== "(?!") return inner;
    return (at, next) => inner(at, () => true) === (token === "(?=") && next(at);
  }

  private oneStep(source: string): Matcher {
    const native = new RegExp(source, `${this.pattern.flags.replace(/[gyd]/g, "")}y`);
    return (at, next) => {
      this.steps++;
      native.lastIndex = at;
      return exec.call(native, this.text) !== null && next(native.lastIndex);
    };
  }

  private repeated(atom: Matcher): Matcher {
    if (!/^(?:[*+?]|\{\d)/.test(this.tokens[0] ?? "")) return atom;
    const token = this.tokens.shift()!;
    const [least, most = least] = (BOUNDS[token[0]] ?? token.slice(1, token.indexOf("}"))).split(",");
    const lazy = token.length > 1 && token.endsWith("?");
    const after = (done: number, at: number, next: (end: number) => boolean): boolean => {
      const again = () =>
        done < Number(most || Infinity) &&
        atom(at, (end) => (end > at || done < Number(least)) && after(done + 1, end, next));
      return done < Number(least) ? again() : lazy ? next(at) || again() : again() || next(at);
    };
    return (at, next) => after(0, at, next);
  }
}

/**
 * Makes a function that counts the blocks of JavaScript that some work runs outside the tests' own files, and the steps
 * of its regular expressions. Only modules that are loaded after this call have their loops counted. The work must not
 * wait for a timer or for I/O, or the test runner's own would be counted too.
 */
export async function workCounter() {
  // Optimised code does not count all its calls, and when it takes over depends on the machine's load.
  setFlagsFromString("--no-opt --no-maglev");
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  const blocks = async () =>
    (await session.post("Profiler.takePreciseCoverage")).result
      .filter(({ url }) => !/(count-work|\.test)\.ts$/.test(url))
      .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
      .reduce((sum, { count }) => sum + count, 0);

  return async (work: () => Promise<unknown>) => {
    const calls: [pattern: RegExp, text: string, from: number, found?: number][] = [];
    await blocks();
    RegExp.prototype.exec = function (text) {
      const from = this.global || this.sticky ? this.lastIndex : 0;
      const match = exec.call(this, text);
      calls.push([this, String(text), from, match?.index]);
      return match;
    };
    await work().finally(() => (RegExp.prototype.exec = exec));
    let total = await blocks();
    const models = new Map<RegExp, Backtracker>();
    for (const [pattern, ...call] of calls) {
      if (!models.has(pattern)) models.set(pattern, new Backtracker(pattern));
      total += models.get(pattern)!.stepsOn(...call);
    }
    return total;
  };
}

/** Four times the input is at most four times the work if that is linear, and up to sixteen times if it is quadratic. */
export const LINEAR = 5;

/** Makes a function that says how many times some work grows, from a run of 200 characters to one of 800. */
export async function growthMeter() {
  const workOf = await workCounter();
  return async (piece: string, work: (run: string) => Promise<unknown>) => {
    const at = (length: number) => workOf(() => work(piece.repeat(length / piece.length)));
    await at(10);
    return (await at(800)) / (await at(200));
  };
}
