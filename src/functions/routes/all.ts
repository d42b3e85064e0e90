import type { Route } from "../http/route.ts";
import { backupRoutes } from "./backups.ts";
import { bankRoutes } from "./banks.ts";
import { importRoutes } from "./imports.ts";
import { itemRoutes } from "./items.ts";
import { keyRoutes } from "./keys.ts";
import { learnerRoutes } from "./learners.ts";
import { nextRoute } from "./next.ts";
import { operationRoutes } from "./operations.ts";
import { responseRoutes } from "./responses.ts";
import { scoringRoutes } from "./scoring.ts";
import { sessionRoutes } from "./sessions.ts";
import { standardRoutes } from "./standards.ts";
import { streamRoutes } from "./stream.ts";
import { browseRoutes } from "./browse.ts";
import { webhookRoutes } from "./webhooks.ts";

/** Every route that needs a key. */
export const ROUTES: Route[] = [
  ...bankRoutes,
  ...itemRoutes,
  ...responseRoutes,
  ...importRoutes,
  ...standardRoutes,
  nextRoute,
  ...learnerRoutes,
  ...sessionRoutes,
  ...scoringRoutes,
  ...webhookRoutes,
  ...keyRoutes,
  ...backupRoutes,
  ...operationRoutes,
  ...browseRoutes,
  ...streamRoutes,
];
