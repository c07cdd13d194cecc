import type { Device, Release } from "./api/types";

export const number = (value: number) => value.toLocaleString("en");

export const count = (value: number, noun: string) =>
  `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const devices = (value: number) => count(value, "device");

export const percent = (value: number) => `${value}\u00a0%`;

/** Never 100 % while one is missing, nor 0 % while there is one. */
export function share(part: number, whole: number) {
  const rounded = whole === 0 ? 0 : Math.round((1000 * part) / whole) / 10;
  return percent(part > 0 && part < whole ? Math.min(99.9, Math.max(0.1, rounded)) : rounded);
}

export const bytes = (size: number) =>
  size < 1024 ? `${size} B` : `${number(Math.round(size / 102.4) / 10)} KiB`;

/** An estimate, so to two figures. */
export function energy(millijoules: number) {
  const rounded = Number(millijoules.toPrecision(2));
  return rounded < 1000 ? `${rounded}\u00a0mJ` : `${number(rounded / 1000)}\u00a0J`;
}

export function exactDuration(seconds: number) {
  if (seconds % 3600 === 0) return count(seconds / 3600, "hour");
  return seconds % 60 === 0 ? count(seconds / 60, "minute") : count(seconds, "second");
}

export function duration(seconds: number) {
  if (seconds >= 2 * 365 * 86400) return count(Math.round(seconds / (365 * 86400)), "year");
  if (seconds >= 2 * 86400) return count(Math.round(seconds / 86400), "day");
  if (seconds >= 3600) return count(Math.round(seconds / 3600), "hour");
  if (seconds >= 60) return count(Math.round(seconds / 60), "minute");
  return count(Math.round(seconds), "second");
}

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** A build number of 0 is left out. */
export const version = (full: string) => full.replace(/\+0$/, "");

export const batteryBand = (lower: number) =>
  lower >= 100 ? percent(100) : `${lower}–${percent(lower + 9)}`;

export const deviceName = (device: Device) => device.name ?? device.id.slice(0, 12);

export const releaseName = (release: Release) =>
  release.version === null ? `Bundle ${release.epoch}` : `Version ${version(release.version)}`;

export function numberIn(typed: string) {
  const digits = typed.match(/^\s*(\d*\.?\d+)\s*%?\s*$/)?.[1];
  if (digits === undefined) throw new Error(`“${typed}” is not a number, such as 10 or 0.5.`);
  return Number(digits);
}

/** The items of a typed list. */
export const splitList = (typed: string) =>
  typed
    .split(/[,;\n]/)
    .map((item) => item.trim())
    .filter((item) => item !== "");
