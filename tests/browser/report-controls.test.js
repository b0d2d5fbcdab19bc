// The report's controls: each does what it shows, and the address keeps it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { story } from "./report-runs.js";
import { folder, LAPTOP, PHONE, shell, visit } from "./support.js";

const STORY = story();
const FIGURE = "#thuemorse-on-bytes-time-m";
const RESULTS = "#all-results";

const header = (page, name) => page.locator(RESULTS).getByRole("button", { name });
const filter = (page, column) => page.locator(`select[name="results.${column}"]`);

/** A column of the results, in the rows that are shown. */
function column(page, name) {
  return page.$eval(
    `${RESULTS} table`,
    (table, name) => {
      const index = [...table.rows[0].cells].findIndex((cell) => cell.textContent === name);
      const shown = [...table.tBodies[0].rows].filter((row) => getComputedStyle(row).display !== "none");
      return shown.map((row) => row.cells[index].textContent);
    },
    name,
  );
}

test("a legend picks out a curve, and hides nothing", async () => {
  const use = async (page) => {
    const before = await page.innerText("main");
    const key = page.locator(`${FIGURE} .key:visible`, { hasText: "rolling-hash-unchecked" });
    await key.locator("text").first().click();
    const clear = await page.$$eval(`${FIGURE} [data-series]`, (parts) =>
      parts.filter((part) => getComputedStyle(part).opacity === "1").map((part) => part.dataset.series),
    );
    assert.deepEqual(new Set(clear), new Set(["rolling-hash-unchecked"]));

    await page.mouse.move(0, 0);
    assert.equal(await page.locator(".faded").count(), 0);
    assert.equal(await page.innerText("main"), before);
    assert.equal(await page.locator('[data-name="faults"] tbody tr:visible').count(), 1);
  };
  await visit(STORY, use);
});

test("the command that is copied is the one that is shown", async () => {
  const use = async (page) => {
    await page.selectOption(`${FIGURE} select`, "reads");
    await page.click(`${FIGURE} .copy:visible`);
    await page.getByText("Copied").waitFor();
    const shown = await page.innerText(`${FIGURE} .command:visible`);
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), shown);
    assert.match(shown, /--y reads/);
  };
  await visit(STORY, use, { permissions: ["clipboard-read", "clipboard-write"] });
});

test("the files under a figure are those of the measure that it shows", async () => {
  await visit(STORY, async (page) => {
    const named = [];
    for (const measure of await page.locator(`${FIGURE} option`).allTextContents()) {
      await page.selectOption(`${FIGURE} select`, measure);
      const title = await page.getAttribute(`${FIGURE} svg:visible`, "aria-label");
      for (const file of await page.locator(`${FIGURE} a[href$=".svg"]`).allTextContents()) {
        assert(readFileSync(join(folder, "story", file), "utf8").includes(`aria-label="${title}"`), file);
        named.push(measure);
      }
    }
    assert.deepEqual(named, ["total", "operations", "memory"]);
  });
});

for (const viewport of [LAPTOP, PHONE]) {
  test(`each command draws what is on screen into a file of its own, at ${viewport.width} pixels`, async () => {
    const files = [];
    const check = async (figure) => {
      const command = await figure.locator(".command:visible").innerText();
      const [, stem] = command.match(/--out (\S+)\.pdf$/);
      shell(command.replace(/pdf$/, "svg"), join(folder, "story"));
      const drawn = readFileSync(join(folder, "story", `${stem}.svg`), "utf8");
      const shown = await figure.locator("svg:visible").evaluate((svg) => svg.outerHTML);
      const parts = (svg) => svg.match(/<(path|text) .*?<\/\1>/gs);
      assert.deepEqual(parts(drawn), parts(shown), command);
      assert.match(await figure.innerText(), /Run in this page's folder: needlework plot/);
      files.push(stem);
    };
    const use = async (page) => {
      for (const fold of await page.locator("summary").all()) await fold.click();
      for (const figure of await page.locator("figure").all()) {
        await check(figure);
        for (const measure of (await figure.locator("option").allTextContents()).slice(1)) {
          await figure.locator("select").selectOption(measure);
          await check(figure);
        }
      }
    };
    await visit(STORY, use, { viewport });
    assert(files.length > 20);
    assert.equal(new Set(files).size, files.length);
  });
}

test("intervals sort as times, with the empty ones last in both directions", async () => {
  await visit(STORY, async (page) => {
    for (const sign of [1, -1]) {
      await header(page, "interval").click();
      const cells = await column(page, "interval");
      assert.deepEqual(cells.slice(-3), ["n/a", "n/a", "n/a"]);
      const lows = cells.slice(0, -3).map((cell) => cell.split(" "));
      const ns = lows.map(([number, unit]) => sign * number * { ns: 1, µs: 1e3, ms: 1e6 }[unit]);
      assert.equal(new Set(lows.map(([, unit]) => unit)).size, 3);
      assert(
        ns.slice(1).every((own, i) => own >= ns[i]),
        cells.join(),
      );
    }
  });
});

test("the results filter by family and m, and their flags are in sight", async () => {
  await visit(STORY, async (page) => {
    await filter(page, "family").selectOption("ThueMorse on bytes");
    await filter(page, "m").selectOption("1,024");
    assert.deepEqual(await column(page, "status"), ["ok", "ok", "ok", "ok", "wrong", "ok"]);
    assert.equal(await page.textContent(`${RESULTS} output`), "6 of 48 rows");
    const { x, width } = await header(page, "flags").boundingBox();
    assert(x + width < LAPTOP.width);
  });
});

test("a view survives a reload, and a link of the contents lands on its heading", async () => {
  await visit(STORY, async (page) => {
    const view = async () => [
      await page.innerText(FIGURE),
      await column(page, "total"),
      await page.$$eval("details", (folds) => folds.map((fold) => fold.open)),
      await page.$$eval("select", (menus) => menus.map((menu) => menu.value)),
    ];
    const [address, untouched] = [page.url(), await view()];
    await page.selectOption(`${FIGURE} select`, "memory");
    await page.locator("summary").first().click();
    await filter(page, "algorithm").selectOption("z");
    await header(page, "total").dblclick();
    const chosen = await view();
    for (const [i, part] of chosen.entries()) assert.notDeepEqual(part, untouched[i]);
    await page.reload();
    assert.deepEqual(await view(), chosen);

    for (const link of await page.locator("nav a").all()) {
      await link.click();
      const heading = page.getByRole("heading", { level: 2, name: await link.innerText() });
      const [{ y }, bar] = [await heading.boundingBox(), await page.locator("nav").boundingBox()];
      assert(y >= bar.y + bar.height && y < LAPTOP.height - 30, `${await link.innerText()} at ${y}`);
    }
    await page.selectOption(`${FIGURE} select`, "total");
    await page.goBack();
    assert.deepEqual(await view(), chosen);

    await page.goto(`${address}?results.m=nonsense&results.sort=nonsense&overview=nonsense`);
    assert.deepEqual(await view(), untouched);
  });
});

test("the keys reach the menus, the markers and the order of a table", async () => {
  await visit(STORY, async (page) => {
    const tabTo = async (selector) => {
      for (let presses = 0; !(await page.$(`${selector}:focus`)); presses++) {
        assert(presses < 200, selector);
        await page.keyboard.press("Tab");
      }
    };
    await tabTo(".drawing");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.innerText("#tip"), "kmp, m = 16: 8 µs (7.92 µs to 8.08 µs)");
    await tabTo("#ranking button");
    await page.keyboard.press("Enter");
    assert.equal(await page.getAttribute("#ranking th", "aria-sort"), "ascending");
    await tabTo(`${FIGURE} select`);
    await page.keyboard.press("ArrowDown");
    assert.match(await page.getAttribute(`${FIGURE} svg:visible`, "aria-label"), /^Time .* and reads/);
  });
});
