/** Signing in, tokens, what a viewer sees, and the keyboard. */
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { call, deviceWhere, FLEET, picture, press, scenario, sees, VIEWER } from "./browser";

const focused = (page: Page) => page.evaluate(() => document.activeElement?.textContent);

async function tabTo(page: Page, text: string) {
  for (let presses = 0; (await focused(page)) !== text; presses++) {
    assert(presses < 40, `Tab never reaches ${text}`);
    await page.keyboard.press("Tab");
  }
}

scenario(
  "signing in keeps the address, and signing out forgets the token",
  async (page) => {
    await page.goto("/releases/3");
    for (const wrong of ["pqb_wrong", "“quoted”"]) {
      await page.getByLabel("Token").fill(wrong);
      await press(page, "Sign in");
      await sees(page, "That token is not valid");
    }
    await picture(page, "sign-in");
    await page.getByLabel("Token").fill(` ${FLEET.token} `);
    await page.keyboard.press("Enter");
    await sees(page, "It halted itself");
    assert.equal(await page.evaluate(() => localStorage.length), 0);
    await page.reload();
    await press(page, "Sign out");
    await sees(page, "Sign in to your fleet");
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  },
  { token: null },
);

scenario("the keyboard alone reaches a release, and opens and leaves a dialog", async (page) => {
  await page.goto("/releases");
  await sees(page, "Version 1.1.0");
  await tabTo(page, "Version 1.1.0");
  await page.keyboard.press("Enter");
  await page.locator("h1:focus", { hasText: "Version 1.1.0" }).waitFor();
  await tabTo(page, "Halt");
  await page.keyboard.press("Enter");
  await page.locator("dialog button:focus", { hasText: "Cancel" }).waitFor();
  await page.keyboard.press("Escape");
  await page.locator("button:focus", { hasText: "Halt" }).waitFor();
  assert.equal(await page.getByRole("dialog").count(), 0);
  assert.equal((await call("GET", "releases/2")).state, "offered");
});

scenario("a token is shown once, and can be revoked", async (page) => {
  await page.goto("/tokens");
  await press(page, "New token");
  await page.getByLabel("Name").fill("vera");
  await press(page, "Create");
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await page.getByLabel("Name").fill("grafana");
  await press(page, "Create");
  const headers = { Authorization: `Bearer ${await page.locator(".secret").innerText()}` };
  const ask = () => fetch(`${FLEET.url}/api/v1/session`, { headers });
  assert.equal((await (await ask()).json()).role, "viewer");
  const row = page.getByRole("row", { name: "grafana" });
  await row.waitFor();
  await picture(page, "new-token");
  await row.getByRole("button").click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await row.waitFor({ state: "detached" });
  assert.equal((await ask()).status, 401);
});

scenario(
  "a viewer sees no action, and is signed out when its token is revoked",
  async (page) => {
    await call("POST", "threats", { level: "low" });
    const { id } = await deviceWhere("trust=trusted");
    for (const [path, text] of [
      ["/devices", "Next page"],
      [`/devices/${id}`, "Evidence"],
      ["/releases", "Version 1.2.0"],
      ["/releases/3", "It halted itself"],
      ["/tokens", "Only an operator may see the tokens"],
      ["/threats", "The whole fleet"],
      ["/settings", "Kept for"],
    ] as const) {
      await page.goto(path);
      await sees(page, text);
      const buttons = await page.getByRole("button").allInnerTexts();
      assert.deepEqual(
        buttons.filter((name) => name !== "Export CSV"),
        ["Sign out"],
      );
    }
    assert.equal(await page.getByRole("link", { name: "Tokens" }).count(), 0);
    await call("DELETE", "tokens/vera");
    await sees(page, "Your token is no longer valid.");
  },
  { token: VIEWER },
);
