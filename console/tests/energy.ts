/** The estimates of what a download costs, and of how long a battery lasts. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { drainOf } from "../src/views/devices/drain";
import { assertFits, call, deviceWhere, PHONE, picture, scenario, sees } from "./browser";

const DAY = 86400;

/** From pairs of a day and a band: the days that a band takes, and the days left. */
function daysOf(seen: number, ...pairs: [number, number][]) {
  const drain = drainOf(
    pairs.map(([day, band]) => ({ time: day * DAY, band })),
    seen * DAY,
  );
  return drain && [drain.secondsPerBand, drain.secondsLeft].map((each) => Math.round(each / DAY));
}

test("a battery's life is a line through its falls since it was last charged", () => {
  // It is at 80 % on day 3, and at 70 % on day 23.
  assert.deepEqual(daysOf(23, [0, 80], [3, 70], [23, 60]), [20, 140]);
  assert.deepEqual(daysOf(33, [0, 80], [3, 70], [23, 60]), [20, 130]);
  assert.deepEqual(daysOf(203, [0, 80], [3, 70], [23, 60]), [100, 600]);
  assert.deepEqual(daysOf(20, [0, 30], [1, 20], [2, 10], [9, 90], [10, 80], [20, 60]), [5, 35]);
  assert.deepEqual(daysOf(90, [0, 20], [1, 10], [2, 0]), [45, 0]);
});

test("a battery has no estimate until it has fallen twice, at different times", () => {
  assert.equal(daysOf(9), null);
  assert.equal(daysOf(9, [0, 80], [3, 70]), null);
  assert.equal(daysOf(9, [0, 80], [3, 70], [3, 60]), null);
  assert.equal(daysOf(9, [0, 30], [1, 20], [2, 10], [8, 90]), null);
});

scenario("a release shows each download, and calls its energy an estimate", async (page) => {
  await page.goto("/releases/2");
  const card = page.getByRole("region", { name: "Energy" });
  await card.getByText("Estimates of the radio alone, by the profile esp32c6").waitFor();
  const rows = await card.getByRole("listitem").allInnerTexts();
  assert.deepEqual(
    rows.map((row) => row.split("\n")[0]),
    ["Patch from 1.0.0", "Compressed", "Whole"],
  );
  const { downloads } = await call("GET", "releases/2");
  const shown = Number(rows[2]?.match(/≈\s(\d+)\smJ/)?.[1]);
  assert(Math.abs(shown - downloads[2].radio_mj) <= 5, rows[2]);
});

scenario(
  "a device shows how long its battery has left",
  async (page) => {
    // No test can wait for a battery, so this history is made up.
    const { id, seen } = await deviceWhere("search=-004");
    const items = [40, 50, 60, 70].map((value, age) => ({
      number: 4 - age,
      time: new Date(Date.parse(seen ?? "") - (10 + 20 * age) * DAY * 1000).toISOString(),
      event: "battery",
      release: null,
      value,
      text: `Battery at ${value} %`,
    }));
    await page.route(/history/, (route) => route.fulfill({ json: { items, next: null } }));
    await page.goto(`/devices/${id}`);
    await sees(page, "About 90 days left");
    await sees(page, /An estimate, .* 10\s% every 20 days/);
    await assertFits(page);
    await page.getByRole("region", { name: "Battery over time" }).scrollIntoViewIfNeeded();
    await picture(page, "battery");
  },
  { viewport: PHONE },
);
