import { migrate, type Migration } from "./migrate.ts";

/** Empties an object that uses its alarm. An alarm that was set still rings once, and must then find nothing to do. */
export async function wipe({ storage }: DurableObjectState, migrations: Migration[]): Promise<void> {
  const alarm = await storage.getAlarm();
  await storage.deleteAll();
  migrate(storage, migrations);
  // Local workerd logs a warning if an alarm vanishes with the data.
  if (alarm !== null) await storage.setAlarm(alarm);
}
