/** What the tests share: the servers, the browser, and checks that hold for every page. */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { Device } from "../src/api/types";

function setting(name: string) {
  const value = process.env[name];
  assert(value, `${name} is not set: run this through ctest`);
  return value;
}

export const FLEET = { url: setting("FLEET_URL"), token: setting("FLEET_TOKEN") };
export const EMPTY = { url: setting("EMPTY_URL"), token: setting("EMPTY_TOKEN") };
export const FOLDER = setting("FLEET_FOLDER");
export const PHONE = { width: 360, height: 740 };

const browser = await chromium.launch({
  executablePath: setting("PQBOOT_CHROMIUM"),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** Asks the API directly, as the operator. */
export async function call(method: string, path: string, body?: object) {
  const response = await fetch(`${FLEET.url}/api/v1/${path}`, {
    method,
    headers: { Authorization: `Bearer ${FLEET.token}` },
    body: JSON.stringify(body),
  });
  assert(response.ok, `${method} ${path} gave ${response.status}`);
  return response.json();
}

export async function deviceWhere(filter: string): Promise<Device> {
  return (await call("GET", `devices?${filter}`)).items[0];
}

// No file may wait once a test is declared, or the browser could be closed before the rest are.
export const VIEWER: string = (await call("POST", "tokens", { name: "vera", role: "viewer" }))
  .token;

type Options = BrowserContextOptions & { url?: string; token?: string | null };

/** A test on a page that is signed in. It fails too if a request leaves the server's origin, a
 * script throws, or the content security policy blocks anything. */
export function scenario(name: string, body: (page: Page) => Promise<void>, options: Options = {}) {
  const { url, token, ...rest } = { ...FLEET, ...options };
  const origins = token
    ? [{ origin: url, localStorage: [{ name: "pqboot-token", value: token }] }]
    : [];
  test(name, async () => {
    const context = await browser.newContext({
      baseURL: url,
      viewport: { width: 1280, height: 800 },
      storageState: { cookies: [], origins },
      ...rest,
    });
    context.setDefaultTimeout(60_000);
    const faults: string[] = [];
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== url) faults.push(request.url());
    });
    context.on("weberror", (thrown) => faults.push(String(thrown.error())));
    context.on("console", (message) => {
      if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
    });
    try {
      await body(await context.newPage());
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  });
}

export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

export const press = (page: Page, name: string) =>
  page.getByRole("button", { name, exact: true }).first().click();

export const follow = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name }).first().click();

export const canConfirm = (page: Page) => page.locator("dialog [type=submit]").isEnabled();

/** Confirms the open dialog, and gives the number of devices that it said it would touch. */
export async function confirm(page: Page) {
  const dialog = page.getByRole("dialog");
  const said = await dialog.getByText(/This touches/).innerText();
  await dialog.locator("[type=submit]").click();
  await dialog.waitFor({ state: "detached" });
  return Number(said.match(/touches (\d+) device/)?.[1]);
}

export async function assertFits(page: Page) {
  const overflows = await page.evaluate(() =>
    [...document.querySelectorAll("html, dialog")].some((box) => box.scrollWidth > box.clientWidth),
  );
  assert(!overflows, `${page.url()} scrolls sideways`);
}

export async function picture(page: Page, name: string) {
  const folder = process.env.PQBOOT_SCREENSHOTS;
  if (folder)
    await page.screenshot({ path: `${folder}/${name}-${page.viewportSize()?.width}.png` });
}
