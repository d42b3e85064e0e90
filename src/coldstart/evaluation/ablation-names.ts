export const ABLATIONS = ["groups", "traces", "transitions", "rollouts"] as const;
export type Ablation = (typeof ABLATIONS)[number];
