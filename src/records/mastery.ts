/** A topic is mastered when, with probability `confidence`, the chance on an unseen item of it is at least `success`. */
export interface MasteryStandard {
  success: number;
  confidence: number;
}

export const USUAL_STANDARD: MasteryStandard = { success: 0.8, confidence: 0.8 };

export const TOPIC_STATES = ["new", "learning", "mastered", "due"] as const;
export type TopicState = (typeof TOPIC_STATES)[number];

/** Topics that each need the next, and end where they began. Undefined if the prerequisites have no such cycle. */
export function findCycle(prerequisites: Record<string, string[]>): string[] | undefined {
  const needs = new Map(Object.entries(prerequisites));
  const cleared = new Set<string>();
  for (const start of needs.keys()) {
    // Depth first, without recursion, as a course may be one long chain.
    const path = [{ topic: start, next: 0 }];
    const onPath = new Set([start]);
    while (path.length > 0) {
      const last = path.at(-1)!;
      const needed = needs.get(last.topic)?.[last.next++];
      if (needed === undefined) {
        cleared.add(last.topic);
        onPath.delete(path.pop()!.topic);
      } else if (onPath.has(needed)) {
        const topics = path.map(({ topic }) => topic);
        return [...topics.slice(topics.indexOf(needed)), needed];
      } else if (!cleared.has(needed)) {
        path.push({ topic: needed, next: 0 });
        onPath.add(needed);
      }
    }
  }
  return undefined;
}
