import type { Migration } from "../storage.ts";
import { Snapshot } from "./snapshot.ts";
import { Restoring } from "./restoring.ts";

type Steps = Pick<Snapshot, keyof Snapshot> & Pick<Restoring, keyof Restoring>;

/** One step of a backup or a restore: a method's name and its arguments. */
export type ArchiveStep = { [Name in keyof Steps]: [Name, ...Parameters<Steps[Name]>] }[keyof Steps];

/** An object that can be backed up, as its callers see it. */
export interface Archived {
  archive<Name extends keyof Steps>(name: Name, ...values: Parameters<Steps[Name]>): Promise<ReturnType<Steps[Name]>>;
}

/** Runs a step on an object's storage, as one transaction. */
export function runArchiveStep(
  storage: DurableObjectStorage,
  migrations: Migration[],
  [name, ...values]: ArchiveStep,
): unknown {
  const target = name in Snapshot.prototype ? new Snapshot(storage.sql) : new Restoring(storage, migrations);
  return storage.transactionSync(() => Reflect.apply(Reflect.get(target, name) as () => unknown, target, values));
}
