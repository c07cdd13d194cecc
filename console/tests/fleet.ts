/** Enrolling devices, tagging a list of them, and the fleet's settings. */
import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import {
  assertFits,
  call,
  canConfirm,
  confirm,
  deviceWhere,
  EMPTY,
  FOLDER,
  PHONE,
  picture,
  press,
  scenario,
  sees,
} from "./browser";

const NEW = `${FOLDER}/new`;

scenario(
  "a wrong file is named, and nothing can be enrolled",
  async (page) => {
    await page.goto("/devices");
    await press(page, "Enroll");
    const wrong = `${FOLDER}/wrong`;
    cpSync(`${NEW}/101`, `${wrong}/a`, { recursive: true });
    mkdirSync(`${wrong}/b`);
    for (const [name, text, message] of [
      ["known.json", "{}", "b/identity.json is missing."],
      ["identity.json", "{", "b/identity.json is not JSON."],
      ["identity.json", "{}", "b/identity.json: its 'format_version' is missing"],
    ] as const) {
      writeFileSync(`${wrong}/b/${name}`, text);
      await page.getByLabel("From").selectOption("files");
      await page.getByLabel("From").selectOption("folder");
      await page.getByLabel("Folder", { exact: true }).setInputFiles(wrong);
      await sees(page, message);
      assert(!(await canConfirm(page)));
    }
    await page.getByLabel("From").selectOption("files");
    cpSync(`${NEW}/102/identity.json`, `${wrong}/other.json`);
    const loose = [`${wrong}/a/identity.json`, `${wrong}/other.json`];
    await page.getByLabel("Files", { exact: true }).setInputFiles(loose);
    await sees(page, "2 new, and 0 already enrolled. 2 devices will be trusted only on a released");
    await assertFits(page);
    await picture(page, "enroll");
  },
  { ...EMPTY, viewport: PHONE },
);

scenario(
  "a folder of devices is enrolled, and only its public files are sent",
  async (page) => {
    for (const name of ["101/fuses.img", "101/device.json", "101/bundles/other", "notes.txt"]) {
      writeFileSync(`${NEW}/${name}`, '"secret"');
    }
    const sent: string[] = [];
    page.on("request", (request) => sent.push(request.postData() ?? ""));
    await page.goto("/devices");
    await press(page, "Enroll");
    await page.getByLabel("Trust each one's factory image").check();
    await page.getByLabel("Folder", { exact: true }).setInputFiles(NEW);
    await sees(page, "105 new, and 0 already enrolled. This touches");
    await picture(page, "enroll");
    await sees(page, "No devices are enrolled yet");
    assert.equal(await confirm(page), 105);
    await sees(page, "Enrolled 105 devices.");
    await sees(page, "Next page");
    assert.equal(JSON.parse(sent.findLast(Boolean) ?? "").bundles.length, 1);
    assert.doesNotMatch(sent.join(), new RegExp(`secret|${Buffer.from("secret").toString("hex")}`));

    await press(page, "Enroll");
    await page.getByLabel("Folder", { exact: true }).setInputFiles(`${NEW}/102`);
    await sees(page, "0 new, and 1 already enrolled.");
    await page.goto("/audit");
    await page.getByRole("row", { name: /token:ada Enroll 100 devices.*images trusted/ }).waitFor();
  },
  EMPTY,
);

scenario(
  "the devices of a filter are tagged, on all its pages",
  async (page) => {
    const tagged = async () => (await call("GET", "devices?tag=site&limit=99")).items.length;
    await page.route(/limit=1000/, (route) =>
      route.continue({ url: route.request().url().replace("limit=1000", "limit=25") }),
    );
    await page.goto("/devices");
    await press(page, "Tag these");
    await page.getByLabel("Tags to add").fill("site");
    await sees(page, /This touches/);
    await assertFits(page);
    await picture(page, "tag");
    assert.equal(await tagged(), 0);
    assert.equal(await confirm(page), 60);
    await page.goto("/devices?tag=pilot");
    await press(page, "Tag these");
    await page.getByLabel("Tags to remove").fill("site");
    assert.equal(await confirm(page), 6);
    assert.equal(await tagged(), 54);

    const items = Array(1000).fill(await deviceWhere("tag=pilot"));
    await page.route(/limit=1000/, (route) => route.fulfill({ json: { items, next: "more" } }));
    await press(page, "Tag these");
    await page.getByLabel("Tags to add").fill("site");
    await sees(page, "The list has over 10,000 devices");
    assert(!(await canConfirm(page)));
  },
  { viewport: PHONE },
);

scenario("the settings are changed, with a warning of what is lost", async (page) => {
  await page.goto("/settings");
  await press(page, "Change");
  assert(!(await canConfirm(page)));
  await page.getByLabel("Days of history").fill("a week");
  await sees(page, "“a week” is not a number");
  await page.getByLabel("Days of history").fill("7");
  await page.getByLabel("Usual intervals").fill("1");
  await press(page, "Save");
  await sees(page, "The silence factor must be from 2 to 1000.");
  await page.getByLabel("Usual intervals").fill("5");
  await page.getByLabel("Minutes until silent").fill("90");
  assert.equal(await page.getByRole("alert").count(), 0);
  await call("PATCH", "settings", { silence_factor: 8 });
  await sees(page, "History older than 7 days is deleted.");
  await picture(page, "change-settings");
  assert.equal(await confirm(page), 60);
  await sees(page, "90 minutes");
  assert.deepEqual(await call("GET", "settings"), {
    history_days: 7,
    silence_factor: 8,
    silence_least: 5400,
  });
});
