import createClient from "openapi-fetch";
import { capital } from "../format";
import type { paths } from "./schema";
import { currentToken, signOut } from "./token";

/** The description has every list in a query as one parameter, with commas. */
export const api = createClient<paths>({
  querySerializer: { array: { style: "form", explode: false } },
});

api.use({
  onRequest({ request }) {
    const token = currentToken();
    if (token !== null) request.headers.set("Authorization", `Bearer ${token}`);
  },
  onResponse({ request, response }) {
    const isCurrent = request.headers.get("Authorization") === `Bearer ${currentToken()}`;
    if (response.status === 401 && isCurrent) signOut("Your token is no longer valid.");
  },
});

type Call<T> = Promise<{ data?: T; error?: { error?: string }; response: Response }>;

/** The body of a success. Anything else is thrown, as a sentence for the operator. */
export async function answer<T>(call: Call<T>): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw new Error("The server does not answer.");
  });
  if (data === undefined) {
    const why = error?.error ?? `the server answered with status ${response.status}`;
    throw new Error(`${capital(why)}.`, { cause: response.status });
  }
  return data;
}

/** The options that send a file as it is. */
export const fileBody = (file: File, type: string) => ({
  body: file,
  bodySerializer: () => file,
  headers: { "Content-Type": type },
});
