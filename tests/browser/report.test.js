// The report as a whole: its first screen, its links, and its look on a phone and in the dark.

import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { reference, retimed, run, story, storyTime } from "./report-runs.js";
import { folder, PHONE, visit } from "./support.js";

const [STORY, QUICK, CATALOGUE] = [story(), reference("quick"), reference("catalogue")];

/** The texts of the parts that are wholly on the screen. */
function onScreen(page, selector) {
  return page.$$eval(selector, (parts) => {
    const isOnScreen = (part) => {
      const { top, bottom, right, height } = part.getBoundingClientRect();
      return height > 0 && top >= 0 && bottom <= innerHeight && right <= innerWidth;
    };
    return parts.filter(isOnScreen).map((part) => part.textContent.trim());
  });
}

test("the first screen says who is fastest, where it loses, what was wrong and what to trust", async () => {
  await visit(STORY, async (page) => {
    const [fastest, losses, wrong, trust] = await onScreen(page, "dd");
    assert.match(fastest, /kmp is fastest .* next is z, which takes 1\.49× \(1\.4\d–1\.\d\d\) as long/);
    assert.match(
      losses,
      /kmp loses 2 of 8 cases, to naive \(2\), z \(2\)\..* 2\.15× \(2\.1\d–2\.1\d\) as long as z, on Random.*m = 16\./,
    );
    assert.match(wrong, /^rolling-hash-unchecked was wrong on 1 case: ThueMorse/);
    assert.match(trust, /^These times can be trusted/);
  });
});

test("the first screen names a faster algorithm that is not ranked, and counts the clean times", async () => {
  const timeOf = (row) => (row.q ? { ns: 100, reach: 1.5 } : storyTime(row));
  await visit(retimed("story", "unranked", timeOf), async (page) => {
    const [fastest, , , trust] = await onScreen(page, "dd");
    assert.match(fastest, /kmp is fastest .* Not ranked, .* but faster on the rest: sbndm-q\(q=4\)\.$/);
    assert.equal(trust, "39 of 45 timed cells can be trusted; the others are flagged as noisy (6).");
  });
});

test("the first screen of a disturbed run says not to quote it", async () => {
  const timeOf = (row) => ({ ...storyTime(row), isDisturbed: row.m !== "2" });
  await visit(retimed("story", "busy", timeOf), async (page) => {
    const trust = (await onScreen(page, "dd")).at(-1);
    assert.equal(trust, "Do not quote these times: a busy machine disturbed 35 of 45 timed cells.");
  });
});

for (const file of [QUICK, CATALOGUE]) {
  test(`the first screen has the whole answer, and a figure with its legend: ${file}`, async () => {
    await visit(file, async (page) => {
      assert.equal((await onScreen(page, "dt")).length, 4);
      assert.deepEqual(await onScreen(page, "dd"), await page.locator("dd").allTextContents());
      assert((await onScreen(page, ".key")).length >= 8);
      assert.equal((await onScreen(page, ".drawing")).length, 1);
    });
  });
}

test("each loss has its rival and its ratio, also where two rivals tie", async () => {
  await visit(STORY, async (page) => {
    await page.click("text=Where it loses");
    const losses = await page.locator("#losses tbody tr").allInnerTexts();
    assert.equal(losses.length, 2);
    assert.match(losses[0], /^Random.*m = 16\tkmp\tz\t2\.15×/);
    assert.match(losses[1], /^ThueMorse.*m = 2\tkmp\t(z|naive)\t1\.25×/);
    assert.match(await page.innerText("#winners"), /z \(1\.43× over naive\)/);
  });
});

test("files are links, and every link leads somewhere", async () => {
  await visit(STORY, async (page) => {
    for (const file of ["results.csv", "plots/overview.svg", "wrong/case-4/replay.ron"]) {
      assert.equal(await page.getByRole("link", { name: file }).getAttribute("href"), file);
    }
    for (const address of await page.$$eval("a", (links) => links.map((link) => link.href))) {
      const { hash } = new URL(address);
      assert(hash ? await page.$(hash) : existsSync(fileURLToPath(address)), address);
    }
  });
});

for (const file of [STORY, QUICK, CATALOGUE]) {
  test(`a phone needs no scrolling sideways, and can read the figures: ${file}`, async () => {
    const use = async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
      const heights = await page.$$eval(".key text", (names) =>
        names.map((name) => name.getBoundingClientRect().height).filter(Boolean),
      );
      assert(heights.length > 0 && Math.min(...heights) >= 9, `${Math.min(...heights)} pixels`);
    };
    await visit(file, use, { viewport: PHONE });
  });
}

test("the page and its figures are dark when the user's system is", async () => {
  const use = async (page) => {
    const picture = (await page.screenshot()).toString("base64");
    const brightness = await page.evaluate(async (picture) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
      await image.decode();
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      const reds = canvas.getImageData(0, 0, image.width, image.height).data.filter((_, i) => i % 4 === 0);
      return reds.reduce((sum, red) => sum + red, 0) / reds.length;
    }, picture);
    assert(brightness < 40, `${brightness}`);
  };
  await visit(STORY, use, { colorScheme: "dark" });
});

test("the page of quick is under 2.8 MB", () => {
  assert(statSync(join(folder, QUICK)).size < 2_800_000);
});

test("the user's text stays text", async () => {
  const markup = "</script><img src=x onerror='throw 1'>&amp;";
  run("markup", `title: "${markup}", algorithms: ["kmp"], workloads: [(family: AllEqual, n: 99, m: [2, 4])]`);
  await visit("markup/index.html", async (page) => {
    assert.deepEqual([await page.textContent("h1"), await page.title()], [markup, markup]);
    assert.equal(await page.locator("img").count(), 0);
  });
});
