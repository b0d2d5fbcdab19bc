// Figures as they are drawn, on the report and in the files of `plot`.

import assert from "node:assert/strict";
import test from "node:test";
import { reference, retimed, run, story, storyTime } from "./report-runs.js";
import { cautions, LAPTOP, needlework, overprinted, PHONE, visit } from "./support.js";

const [STORY, QUICK] = [story(), reference("quick")];
const FIGURE = "#thuemorse-on-bytes-time-m";

const words = (text) => text.replace(/\s+/g, " ").trim();
const legend = async (page) => (await page.locator(`${FIGURE} .key:visible`).allTextContents()).map(words);

test("a legend says which points are missing, and why", async () => {
  await visit(STORY, async (page) => {
    assert.deepEqual(await legend(page), [
      "kmp",
      "naive",
      "z",
      "sbndm-q(q=4) (no point at m = 2: declined)",
      "rolling-hash-unchecked (no point at m = 1,024: wrong)",
      "sentinel",
    ]);
    await page.selectOption(`${FIGURE} select`, "memory");
    assert(!(await legend(page)).includes("sentinel"));
    assert.match(await page.textContent(`${FIGURE} svg:visible`), /Not drawn: sentinel \(not measured\)/);
  });
});

test("the centre of each marker reads its own series", async () => {
  await visit(QUICK, async (page) => {
    const markers = await page.$$eval("#overview .wide g:not(.key) path:last-child", (paths) =>
      paths.flatMap((path) =>
        path
          .getAttribute("d")
          .match(/M[^z]+z/g)
          .map((outline) => {
            const alone = path.parentNode.appendChild(path.cloneNode());
            alone.setAttribute("d", outline);
            const { x, y, width, height } = alone.getBoundingClientRect();
            alone.remove();
            return [path.parentNode.dataset.series, x + width / 2, y + height / 2];
          }),
      ),
    );
    assert(markers.length > 250);
    for (const [series, x, y] of markers) {
      await page.mouse.move(x, y);
      assert.match(await page.innerText("#tip:visible"), new RegExp(`^${series}, m = `, "m"));
    }
  });
});

test("the frame cuts no band", async () => {
  const timeOf = (row) => ({ ...storyTime(row), reach: 5 });
  await visit(retimed("story", "wide", timeOf), async (page) => {
    // Each band is a factor of 25 high, so on a log axis all its corners are equally far apart.
    const heights = await page.$$eval(`${FIGURE} path[fill-opacity]`, (bands) =>
      bands.flatMap((band) => {
        const steps = band.getAttribute("d").match(/-?[\d.]+,-?[\d.]+/g);
        const ends = steps.filter((step) => step.startsWith("0,"));
        return ends.map((step) => Math.abs(step.split(",")[1]));
      }),
    );
    assert.equal(heights.length, 2 * 6);
    assert(Math.min(...heights) > 20 && Math.max(...heights) - Math.min(...heights) < 0.5, heights.join());
  });
});

test("the labels of three groups that lie together are apart, and explained", async () => {
  const groups = ["wfr", "hash-q", "hash-chain"];
  const algorithms = groups.map((name) => `"${name}(q=[2, 3, 4])"`);
  run(
    "grams",
    `algorithms: [${algorithms}], workloads: [(family: Random(sigma: 4), n: 999, m: [8, 16, 32])]`,
  );
  retimed("grams", "grams", ({ m, q }) => ({ ns: 1000 * m * (1 + Math.abs(q - Math.log2(m) + 1)) }));
  const best = groups.flatMap((name) => ["--best", `${name.toUpperCase()}=${name}*`]);
  needlework("plot", "grams", "--x", "m", ...best, "--out", "best.svg");
  await visit("best.svg", async (page) => {
    const labels = (await page.locator("text[fill]").allTextContents()).map(words);
    assert.deepEqual(labels, ["2", "3", "4", "2", "3", "4", "2", "3", "4"]);
    assert.deepEqual(await overprinted(page), []);
    assert.match(words(await page.textContent("svg")), /which of a group was best: for WFR, 2 is wfr\(q=2\)/);
  });
});

for (const name of ["quick", "catalogue", "pizza-chili", "alphabets"]) {
  test(`no label overprints another: ${name}`, async () => {
    await visit(name === "quick" ? QUICK : reference(name), async (page) => {
      await page.$$eval("details", (folds) => folds.map((fold) => fold.toggleAttribute("open")));
      for (const viewport of [LAPTOP, PHONE]) {
        await page.setViewportSize(viewport);
        assert.deepEqual(await overprinted(page), []);
      }
    });
  });
}

test("plot and table print only the cautions about their cells", () => {
  retimed("story", "mixed", (row) => ({ ...storyTime(row), reach: row.algorithm === "z" ? 1.5 : 1.01 }));
  const cells = "mixed --where family=ThueMorse --only";
  for (const command of ["plot --x m --out mixed.svg", "table --columns m"]) {
    assert.deepEqual(cautions(`${command} ${cells} kmp,naive`), []);
    assert.deepEqual(cautions(`${command} ${cells} kmp,z`), [
      "mixed: Noisy: in 4 of 8 timed cells, the interval reaches more than 5% from the median.",
    ]);
  }
  assert.match(
    cautions(`table --columns m --format csv --where m=2 ${cells} rolling*`).join(),
    /rolling-hash-unchecked was wrong or crashed on other cases/,
  );
  assert.deepEqual(cautions(`table --columns m --value reads ${cells} kmp,z`), []);
});
