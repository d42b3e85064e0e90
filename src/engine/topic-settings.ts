import type { Settings } from "../records/settings.ts";
import { intendedTopics } from "./misspellings.ts";

const quoted = (name: string): string => JSON.stringify(name);

/** Checks the topics that a bank's settings name. Settings may come before items, so this waits for a call of `next`. */
export class TopicSettings {
  private settings!: Settings;
  private checked: { fault: string | undefined } | undefined;
  /** A shard hears its settings again with every change of estimates, and the search through all topics is slow. */
  private search: { key: string; intended: Map<string, string> } | undefined;

  constructor(private readonly bank: { topics: readonly string[]; hasTopic(name: string): boolean }) {}

  /** Call this when the settings or the topics have changed. */
  configure(settings: Settings): void {
    this.settings = settings;
    this.checked = undefined;
  }

  /** Why no item can be chosen by these settings, if that is so. */
  get fault(): string | undefined {
    const { mode, policy } = this.settings;
    this.checked ??= {
      fault: mode === "assessment" ? this.quotaFault() : policy === "mastery" ? this.prerequisiteFault() : undefined,
    };
    return this.checked.fault;
  }

  /** Without one of its topics, a test is not the one that was set. */
  private quotaFault(): string | undefined {
    const name = Object.keys(this.settings.quotas).find((topic) => !this.bank.hasTopic(topic));
    if (name === undefined) return undefined;
    const intended = this.intended([name]).get(name);
    const advice =
      intended === undefined ? "Check its spelling," : `If you meant ${quoted(intended)}, correct it. If not,`;
    return `The setting quotas names the topic ${quoted(name)}, which no item of this bank has had. ${advice} submit its items, or remove its quota.`;
  }

  /** A course may be planned before all its topics have items, so only a name that looks like a slip is a fault. */
  private prerequisiteFault(): string | undefined {
    const entries = Object.entries(this.settings.prerequisites).map(([topic, needed]) => [topic, ...needed]);
    const unknown = new Set(entries.flat().filter((name) => !this.bank.hasTopic(name)));
    if (unknown.size === 0) return undefined;
    const intended = this.intended([...unknown]);
    // Two names in one entry are meant to differ, as when "alkenes" needs "alkanes".
    for (const names of entries)
      for (const name of names) if (names.includes(intended.get(name)!)) unknown.delete(name);
    const name = [...unknown].find((one) => intended.has(one));
    if (name === undefined) return undefined;
    return `The setting prerequisites names the topic ${quoted(name)}, which no item of this bank has had. If you meant ${quoted(intended.get(name)!)}, correct it. If not, submit its items, or leave it out until you do.`;
  }

  private intended(names: string[]): Map<string, string> {
    const key = JSON.stringify([this.bank.topics.length, names]);
    if (this.search?.key !== key) this.search = { key, intended: intendedTopics(names, this.bank.topics) };
    return this.search.intended;
  }
}
