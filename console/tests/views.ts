/** Every view: at its address, at both widths, and in its three states. */
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { assertFits, deviceWhere, EMPTY, PHONE, picture, scenario, sees } from "./browser";

const alarmed = await deviceWhere("attention=alarm");
const unseen = await deviceWhere("trust=unseen");

/** Each has a name, an address, and some text that it shows of the demo's fleet. */
const VIEWS = [
  ["overview", "/", "Version 1.2.0 halted"],
  ["devices", "/devices", "Next page"],
  ["device", `/devices/${alarmed.id}`, "It raised an alarm"],
  ["releases", "/releases", "for devices tagged pilot"],
  ["release", "/releases/3", "The update faulted during its trial"],
  ["stages", "/releases/2", "Sleeps between samples"],
  ["threats", "/threats", "No level is set"],
  ["tokens", "/tokens", "Made"],
  ["audit", "/audit", "release 3 (version 1.2.0"],
  ["settings", "/settings", "5 of its usual intervals"],
] as const;

const DATA = /\/api\/v1\/(?!session)/;

async function visitAll(page: Page) {
  for (const [name, path, text] of VIEWS) {
    await page.goto(path);
    await page.getByText(text).first().waitFor({ state: "attached" });
    await assertFits(page);
    await picture(page, name);
  }
}

const background = (page: Page) =>
  page.evaluate(() => getComputedStyle(document.body).backgroundColor);

scenario("every view has an address, on a wide and light screen", async (page) => {
  await visitAll(page);
  assert.equal(await background(page), "rgb(245, 246, 250)");
  await page.goto("/nowhere");
  await sees(page, "Nothing is at this address");
  await page.goto("/releases/99");
  await sees(page, "This could not be loaded");
});

scenario(
  "every view fits a phone, in the dark",
  async (page) => {
    await visitAll(page);
    assert.equal(await background(page), "rgb(15, 17, 25)");
  },
  { viewport: PHONE, colorScheme: "dark" },
);

scenario("every view shows that it is loading, then an error, and recovers", async (page) => {
  let gate = Promise.resolve(true);
  await page.route(DATA, async (route) => ((await gate) ? route.continue() : route.abort()));
  for (const [, path, text] of VIEWS) {
    let open = (_passes: boolean) => {};
    gate = new Promise((resolve) => {
      open = resolve;
    });
    await page.goto(path);
    await page.getByRole("main").getByText("Loading…").waitFor();
    open(false);
    await sees(page, "The server does not answer.");
    gate = Promise.resolve(true);
    await page.evaluate(() => document.querySelector<HTMLElement>("[role=alert] button")?.click());
    await page.getByText(text).first().waitFor({ state: "attached" });
  }
});

scenario("what was loaded stays in an outage, and is marked", async (page) => {
  await page.goto("/");
  await sees(page, "Needs attention");
  await page.route(DATA, (route) => route.fulfill({ status: 502, body: "<h1>Bad gateway</h1>" }));
  await sees(page, "This may be out of date. The server answered with status 502.");
  await sees(page, "Needs attention");
  await picture(page, "outage");
});

scenario(
  "an empty fleet says what to do",
  async (page) => {
    // A real fleet has a token and a record of that, at the least.
    await page.route(/v1\/(audit|tokens)/, (r) => r.fulfill({ json: { items: [], next: null } }));
    for (const [path, text] of [
      ["/devices", "No devices are enrolled yet"],
      ["/releases", "Nothing has been released yet"],
      ["/threats", "No level is set"],
      ["/tokens", "There are no tokens"],
      ["/audit", "Nothing has been changed yet"],
      ["/", "No devices are enrolled yet"],
    ] as const) {
      await page.goto(path);
      await sees(page, text);
    }
    await picture(page, "empty");
  },
  EMPTY,
);

scenario("a device that was never seen has no evidence and no timeline", async (page) => {
  await page.goto(`/devices/${unseen.id}`);
  await sees(page, "It has not checked in yet");
  await sees(page, "Nothing has happened yet");
});
