/** Enrolling the devices among some chosen files. A device's folder holds its secret too, so only
 * the files that `pqboot enroll` reads are opened. */
import { answer, api } from "../../api/client";
import type { Enrolled, Enrolment } from "../../api/types";
import { number } from "../../format";
import { keysOf } from "../../words";

const IDENTITY = "identity.json";
const RECORD = "known.json";
const MOST_DEVICES = 5000;
/** So that a request stays under the API's limit. */
const AT_A_TIME = 100;

export type Options = Omit<Enrolment, "devices" | "bundles">;

/** By their paths inside the folder that was chosen, if one was. */
type Files = Map<string, File>;

function byPath(chosen: File[]): Files {
  const pathOf = (file: File) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
  return new Map(chosen.map((file) => [pathOf(file), file]));
}

/** A folder is one device's, or holds devices' folders or identity files. */
function identitiesInFolder(files: Files) {
  if (files.has(IDENTITY)) return [IDENTITY];
  return [...files.keys()]
    .filter((path) => !path.startsWith(".") && /\/|\.json$/i.test(path))
    .map((path) => path.replace(/\/.*/, `/${IDENTITY}`));
}

function identitiesIn(files: Files) {
  const isFolder = [...files.values()].some((file) => file.webkitRelativePath !== "");
  const paths = isFolder
    ? identitiesInFolder(files)
    : [...files.keys()].filter((name) => name !== RECORD);
  const found = [...new Set(paths)].sort();
  if (found.length === 0) throw new Error(`There is no ${IDENTITY} among those files.`);
  if (found.length > MOST_DEVICES) {
    throw new Error(`For over ${number(MOST_DEVICES)} devices, use “pqboot enroll”.`);
  }
  return found;
}

async function readJson(files: Files, path: string) {
  const text = await files.get(path)?.text();
  if (text === undefined) throw new Error(`${path} is missing.`);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${path} is not JSON.`);
  }
}

async function readHex(file: File) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A factory's devices mostly share one bundle, and any folder's copy of it will do. */
async function readBundles(files: Files, digests: Set<string>) {
  const copies = new Map<string, File>();
  for (const [path, file] of files) {
    if (digests.has(file.name) && /(^|\/)bundles\//.test(path)) copies.set(file.name, file);
  }
  return Promise.all([...copies.values()].map(readHex));
}

async function readDevices(files: Files, paths: string[]) {
  const devices: Enrolment["devices"] = [];
  const digests = new Set<string>();
  for (const path of paths) {
    const folder = path.match(/^(.*\/)?identity\.json$/) && path.slice(0, -IDENTITY.length);
    const hasRecord = folder !== null && files.has(folder + RECORD);
    const known = hasRecord ? await readJson(files, folder + RECORD) : undefined;
    digests.add(Object.keys(known?.bundles ?? {})[0] ?? "");
    devices.push({ identity: await readJson(files, path), known });
  }
  return { devices, bundles: await readBundles(files, digests) };
}

async function enrollSome(files: Files, paths: string[], options: Options) {
  const body = { ...options, ...(await readDevices(files, paths)) };
  return answer(api.POST("/api/v1/devices", { body })).catch((error: Error) => {
    throw new Error(error.message.replace(/^Devices\[(\d+)\]/, (all, at) => paths[at] ?? all));
  });
}

export async function enroll(chosen: File[], options: Options) {
  const files = byPath(chosen);
  const paths = identitiesIn(files);
  const total: Enrolled = { enrolled: 0, already: 0, without_image: 0, distrusted: 0 };
  for (let at = 0; at < paths.length; at += AT_A_TIME) {
    const some = await enrollSome(files, paths.slice(at, at + AT_A_TIME), options);
    for (const key of keysOf(total)) total[key] += some[key];
  }
  return total;
}
