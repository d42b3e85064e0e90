/** Sets an object's alarm for `at`, unless it is already set for sooner. */
export async function armAlarm(storage: DurableObjectStorage, at: number): Promise<void> {
  if (at < ((await storage.getAlarm()) ?? Infinity)) await storage.setAlarm(at);
}
