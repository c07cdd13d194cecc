/** Names, tags and notes stay text. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertFits, call, deviceWhere, follow, PHONE, press, scenario, sees } from "./browser";

const NAME = `=1+1<img src=x><b>"bold"</b>&amp;${"W".repeat(70)}`;
const TAG = "<i>a&b=c#d</i>";
const NOTES = `@SUM(1)<script>document.title="ran"</script><b>${"W".repeat(300)}`;

scenario(
  "markup and formulas stay text on every page, and in CSV",
  async (page) => {
    const { id } = await deviceWhere("search=-005");
    await call("PATCH", "releases/1", { notes: NOTES });
    await page.goto(`/devices/${id}`);
    await press(page, "Name and tags");
    await page.getByLabel("Name", { exact: true }).fill(NAME);
    await page.getByLabel("Tags", { exact: true }).fill(TAG);
    await press(page, "Save");

    const shows = async (text: string) => {
      await sees(page, text);
      assert.equal(await page.locator("main :is(img, b, i, script)").count(), 0);
      await assertFits(page);
    };
    const exported = async () => {
      const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
      return readFileSync(await file.path(), "utf8");
    };

    await shows(NAME);
    await follow(page, TAG);
    await page.getByRole("table").waitFor();
    await shows(NAME);
    const csv = await exported();
    assert(csv.startsWith("\ufeff") && csv.includes(`"'${NAME.replaceAll('"', '""')}"`), csv);
    assert.equal(csv.trim().split("\n").length, 2);

    await page.goto("/audit");
    await shows("<img src=x>");
    await page.goto("/releases/1");
    await shows(NOTES);
    await follow(page, "Releases");
    assert((await exported()).includes("'@SUM(1)"));
  },
  { viewport: PHONE },
);
