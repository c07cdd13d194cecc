/** Finding devices, and changing them. */
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { call, confirm, deviceWhere, follow, picture, press, scenario, sees } from "./browser";

const hasRows = (page: Page, rows: number) =>
  page.waitForFunction((wanted) => document.querySelectorAll("tbody tr").length === wanted, rows);

scenario("pages, filters and the search are in the address", async (page) => {
  await page.goto("/devices");
  await hasRows(page, 50);
  await follow(page, "Next page");
  await hasRows(page, 10);
  await page.goBack();
  await hasRows(page, 50);
  await page.goForward();
  await page.getByLabel("Tag", { exact: true }).fill("pilot");
  await hasRows(page, 6);
  await page.getByLabel("Search").fill("ORCHARD");
  await hasRows(page, 1);
  await page.reload();
  await sees(page, "orchard-036");
  await page.getByLabel("Trust").selectOption("revoked");
  await sees(page, "No device matches");
  await follow(page, "Clear the filters");
  await hasRows(page, 50);
  assert.equal(await page.getByLabel("Search").inputValue(), "");
});

scenario("what needs attention leads to the evidence, in plain words", async (page) => {
  for (const [item, finding] of [
    ["1 not trusted", "The device runs an unknown image"],
    ["1 crashing", "4 faults in a row"],
  ] as const) {
    await page.goto("/");
    await follow(page, item);
    await hasRows(page, 1);
    await page.locator("tbody a").first().click();
    await page.getByRole("region", { name: "Evidence" }).getByText(finding).waitFor();
  }
  await sees(page, "Its check-ins are private, the past ones too");
});

scenario("a device is revoked, and accepted again", async (page) => {
  const { id } = await deviceWhere("search=-002");
  await page.goto(`/devices/${id}`);
  await press(page, "Revoke");
  assert.equal(await confirm(page), 1);
  await sees(page, "It is revoked");
  await press(page, "Accept again");
  await confirm(page);
  assert.equal((await call("GET", `devices/${id}`)).revoked, false);
});

scenario("a spreadsheet's file names devices", async (page) => {
  const { id } = await deviceWhere("search=-003");
  const buffer = Buffer.from(`\ufeffID;Name\r\n${id};Küche\r\n`);
  await page.goto("/devices?search=küche");
  await press(page, "Import names");
  await page.getByLabel("CSV file").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer });
  assert.equal(await confirm(page), 1);
  await sees(page, "Küche");
});

scenario("a threat level is counted first, and reaches the devices", async (page) => {
  await page.goto("/threats");
  await press(page, "Set a level");
  await sees(page, /This touches/);
  await picture(page, "set-threat");
  assert.equal(await confirm(page), 60);
  await page.getByRole("row", { name: "The whole fleet Elevated" }).waitFor();
  await page.getByRole("link", { name: /^Elevated 5\d$/ }).waitFor();
});
