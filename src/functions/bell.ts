/** Lets requests wait for the next thing to happen. A cursor from before a restart counts as having missed everything. */
export class Bell {
  rings = 0;
  private readonly life = crypto.randomUUID().slice(0, 8);
  private readonly waiting = new Set<() => void>();

  get cursor(): string {
    return `${this.life}.${this.rings}`;
  }

  /** How many rings the holder of this cursor has heard, or -1. */
  heard(cursor: string): number {
    const [life, rings] = cursor.split(".");
    return life === this.life ? Number(rings) : -1;
  }

  ring(): number {
    for (const wake of this.waiting) wake();
    return ++this.rings;
  }

  /** Returns once there is a ring that the cursor has not heard, or the time is up. */
  async wait(cursor: string, ms: number): Promise<void> {
    if (cursor !== this.cursor) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.waiting.add(wake);
    });
  }
}
