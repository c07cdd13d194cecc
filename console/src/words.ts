/** The fleet's terms in plain words, and the colour of each. */
import type { Level, Release } from "./api/types";

export type Tone = "good" | "warn" | "bad" | "info" | "soft" | "plain";
export type Term = { label: string; tone: Tone };

export const TRUST = {
  trusted: { label: "Trusted", tone: "good" },
  untrusted: { label: "Not trusted", tone: "bad" },
  unseen: { label: "Not seen yet", tone: "plain" },
  revoked: { label: "Revoked", tone: "warn" },
} as const satisfies Record<string, Term>;

export const LEVELS: Record<Level, Term> = {
  low: { label: "Low", tone: "good" },
  elevated: { label: "Elevated", tone: "warn" },
  high: { label: "High", tone: "bad" },
};

export const STAGES = {
  updated: { label: "Updated", tone: "good" },
  trial: { label: "On trial", tone: "info" },
  offered: { label: "Offered", tone: "info" },
  reverted: { label: "Reverted", tone: "bad" },
  dropped: { label: "Dropped", tone: "bad" },
  crashing: { label: "Crashing", tone: "bad" },
  untrusted: { label: "Not trusted", tone: "bad" },
  silent: { label: "Silent", tone: "warn" },
  waiting: { label: "Waiting", tone: "soft" },
  blocked: { label: "Blocked", tone: "plain" },
  ahead: { label: "On a later one", tone: "plain" },
} as const satisfies Record<string, Term>;

export const STATES: Record<Release["state"], Term> = {
  offered: { label: "On offer", tone: "info" },
  halted: { label: "Halted", tone: "bad" },
  known: { label: "Known", tone: "plain" },
  withdrawn: { label: "Withdrawn", tone: "plain" },
  damaged: { label: "Damaged", tone: "bad" },
};

export const TROUBLES = {
  any: { label: "Any trouble" },
  alarm: { label: "Alarm" },
  untrusted: { label: "Not trusted" },
  crashing: { label: "Crashing" },
  silent: { label: "Silent" },
};

export const MODES: Record<string, string> = {
  sealed: "It checked its seal, which takes the least energy.",
  classical: "It checked the Ed25519 signature.",
  hybrid: "It checked the Ed25519 and ML-DSA signatures.",
  pqc: "It checked the ML-DSA-87 signature, the strongest.",
};

export const keysOf = <T extends object>(table: T) => Object.keys(table) as (keyof T & string)[];
