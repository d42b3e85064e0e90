import { config } from "zod";

// The page's policy forbids compiling code, and zod would try to as it makes its first schema.
config({ jitless: true });
