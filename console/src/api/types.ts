/** schema.d.ts is generated from the server's OpenAPI description, by `npm run types`. */
import type { components, operations } from "./schema";

type Schemas = components["schemas"];

export type AuditEntry = Schemas["AuditEntry"];
export type Device = Schemas["Device"];
export type Download = Schemas["Download"];
export type HistoryEntry = Schemas["HistoryEntry"];
export type Overview = Schemas["Overview"];
export type Release = Schemas["Release"];
export type Settings = Schemas["Settings"];
export type Terms = Schemas["Terms"];
export type Threat = Schemas["Threat"];
export type Token = Schemas["Token"];
export type Level = Threat["level"];
export type Session = operations["getSession"]["responses"][200]["content"]["application/json"];
type Enroll = operations["enrollDevices"];
export type Enrolment = Enroll["requestBody"]["content"]["application/json"];
export type Enrolled = Enroll["responses"][200]["content"]["application/json"];
export type DeviceFilters = NonNullable<operations["exportDevices"]["parameters"]["query"]>;
