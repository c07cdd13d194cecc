/** The bearer token. It lasts as long as the tab, unless its owner asks to stay signed in. */
import { createStore } from "../store";

const KEY = "pqboot-token";
const stored = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
const token = createStore(stored());
addEventListener("storage", () => token.set(stored()));

export const currentToken = token.get;
export const useToken = token.use;

/** Why the last session ended, if its owner did not end it. */
export const farewell = createStore("");

export function signIn(value: string, stays: boolean) {
  (stays ? localStorage : sessionStorage).setItem(KEY, value);
  token.set(value);
}

export function signOut(why = "") {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  farewell.set(why);
  token.set(null);
}
