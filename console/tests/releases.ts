/** A release's life, from its upload. */
import assert from "node:assert/strict";
import {
  assertFits,
  call,
  canConfirm,
  confirm,
  FOLDER,
  PHONE,
  picture,
  press,
  scenario,
  sees,
} from "./browser";

const stateOf = async (number: number) => (await call("GET", `releases/${number}`)).state;

scenario(
  "a bad file or share is refused in words, and cannot be confirmed",
  async (page) => {
    await page.goto("/releases");
    await press(page, "Upload a release");
    assert(!(await canConfirm(page)));
    await page.getByLabel("Signed image").setInputFiles(`${FOLDER}/payload`);
    await sees(page, /^The upload: /);
    assert(!(await canConfirm(page)));
    await page.getByLabel("Signed image").setInputFiles(`${FOLDER}/1.2.1.img`);
    await sees(page, "The signatures are good");
    await page.getByLabel("Share of devices").fill("ten");
    await sees(page, "“ten” is not a number");
    assert(!(await canConfirm(page)));
    await page.getByText("Stages, halting").click();
    await assertFits(page);
    await picture(page, "upload");
    assert.equal((await call("GET", "releases")).items.length, 3);
  },
  { viewport: PHONE },
);

scenario(
  "a release is uploaded, followed, halted, resumed, widened and withdrawn",
  async (page) => {
    await page.goto("/releases");
    await press(page, "Upload a release");
    await page.getByLabel("Share of devices").fill("100");
    await page.getByLabel("Only these tags").fill("pilot");
    await page.getByLabel("Notes").fill("Mends 1.2.0 & more: 100% + 1?\nA second line");
    await page.getByLabel("Signed image").setInputFiles(`${FOLDER}/1.2.1.img`);
    await sees(page, "Version 1.2.1 is for devices tagged pilot");
    await sees(page, /whole download is [\d.]+ KiB, an estimated \d+\smJ of radio/);
    await picture(page, "upload");
    assert.equal(await confirm(page), 6);
    await sees(page, "6 of 6 devices updated");
    const { notes, author } = await call("GET", "releases/4");
    assert.deepEqual(
      [notes, author],
      ["Mends 1.2.0 & more: 100% + 1?\nA second line", "token:demo"],
    );

    await press(page, "Halt");
    await sees(page, /This touches/);
    assert.equal(await stateOf(4), "offered");
    await confirm(page);
    await sees(page, "Halted by token:demo");
    await press(page, "Resume");
    await confirm(page);
    assert.equal(await stateOf(4), "offered");

    await press(page, "Edit");
    await page.getByLabel("Only these tags").fill("pilot, orchard");
    await sees(page, /is for devices tagged .*orchard/);
    assert((await confirm(page)) >= 14);
    await press(page, "Withdraw");
    await confirm(page);
    assert.equal(await stateOf(4), "withdrawn");

    await press(page, "Mark vulnerable");
    assert((await confirm(page)) >= 6);
    await page.goto("/audit");
    await page.getByRole("row", { name: /token:demo Vulnerable release 4/ }).waitFor();
  },
);

scenario(
  "a release that halted itself is not widened, and warns before it resumes",
  async (page) => {
    await page.goto("/releases/3");
    await press(page, "Edit");
    await page.getByLabel("Only these tags").fill("");
    await sees(page, "unless you also resume it");
    assert(!(await canConfirm(page)));
    await press(page, "Cancel");
    await press(page, "Resume");
    await sees(page, "3 devices failed it so far");
    await sees(page, /This touches/);
    await picture(page, "resume");
    assert.equal(await stateOf(3), "halted");
  },
);

scenario("uploading a file again keeps its release's tags and limits", async (page) => {
  await call("PATCH", "releases/2", { tags: ["orchard"], halt_after: 7 });
  await page.goto("/releases");
  await press(page, "Upload a release");
  await page.getByLabel("Signed image").setInputFiles(`${FOLDER}/1.1.0.img`);
  await sees(page, "of devices tagged orchard, and grows in stages to 100");
  await confirm(page);
  assert.equal((await call("GET", "releases/2")).halt_after, 7);
});
