/** Who the solver is asked to be. `direct` asks for no role. */
export const PROFILES = ["direct", "weak", "medium", "strong"] as const;

export type Profile = (typeof PROFILES)[number];

/** Who writes a trace. */
export interface Solver {
  model: string;
  profile: Profile;
}
