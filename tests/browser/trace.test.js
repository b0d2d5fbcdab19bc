// The trace page as a whole: what is in view, the controls, and the user's characters.

import assert from "node:assert/strict";
import test from "node:test";
import { folder, LAPTOP, needlework, PHONE, shell, visit } from "./support.js";
import { steps, traced, walk } from "./trace-picture.js";

const DNA = ["GCAGAGAG", "GCATCGCAGAGAGTATACAGTACG"];
const counter = (page) => page.textContent("#counter");

/** The exact algorithms of the project's own that search words. */
const EVERY = needlework("list")
  .split("\n")
  .flatMap((line) => line.match(/^(\S+) +(?:pattern|index|set)\b(?!.* peer )/)?.[1] ?? []);

for (const viewport of [LAPTOP, PHONE]) {
  test(`stepping leaves the page where it was scrolled, at ${viewport.width} pixels`, async () => {
    assert(EVERY.length >= 30);
    const use = async (page) => {
      await page.evaluate(() => scrollTo(0, 900));
      for (const key of ["ArrowRight", "ArrowRight", "End", "ArrowLeft"]) await page.keyboard.press(key);
      for (const pictures of await walk(page, 4)) {
        assert.equal(new Set(pictures.map(({ top, height }) => `${top} ${height}`)).size, 1);
      }
      assert.deepEqual(await page.evaluate(() => [scrollY, document.documentElement.scrollWidth]), [
        900,
        viewport.width,
      ]);
    };
    await traced(["-a", EVERY.join(), ...DNA], use, { viewport });
  });

  test(`the current cell is in view in every panel, at ${viewport.width} pixels`, async () => {
    const use = async (page) => {
      for (const pictures of await walk(page, 23)) {
        assert(pictures.some(({ now }) => now[0]?.[0] > 100));
        assert.deepEqual(
          pictures.filter(({ hidden }) => hidden > 0).map(({ words }) => words),
          [],
        );
      }
    };
    await traced(["-a", "kmp,naive,suffix-automaton", DNA[0], DNA[1].repeat(9)], use, { viewport });
    await traced(
      ["--task", "snake", "-a", "kmp,z", "R1,U1,R2,U2", "R2,U1,R2,U3,".repeat(40).concat("R1")],
      use,
      { viewport },
    );
  });
}

test("nothing covers the buttons on a phone", async () => {
  const use = async (page) => {
    const covered = await page.$$eval("nav > *", (controls) => {
      return Array.from({ length: 40 }, (_, i) => 25 * i).filter((y) => {
        scrollTo(0, y);
        return controls.some((control) => {
          const { left, top, width, height } = control.getBoundingClientRect();
          return document.elementFromPoint(left + width / 2, top + height / 2) !== control;
        });
      });
    });
    assert.deepEqual(covered, []);
    assert(await page.evaluate(() => scrollY > 500));
  };
  await traced(["-a", "kmp,z,boyer-moore,suffix-automaton,horspool", "é", "café crème"], use, {
    viewport: PHONE,
  });
});

test("the keys step and play, and a reload keeps the step", async () => {
  await traced(["-a", "kmp", ...DNA], async (page) => {
    for (const key of ["End", "Home", "ArrowRight", "ArrowRight", "ArrowLeft"])
      await page.keyboard.press(key);
    assert.match(await counter(page), /^step 1 of/);
    await page.keyboard.press("Space");
    await page.waitForURL(/#step=2$/);
    await page.keyboard.press("Space");
    assert.equal(await page.textContent("#play"), "Play");

    await page.locator("#position").fill("7");
    await page.waitForURL(/#step=7$/);
    const words = await page.textContent(".said");
    await page.reload();
    assert.equal(await page.textContent(".said"), words);
    await page.focus("#back");
    await page.keyboard.press("Space");
    assert.match(await counter(page), /^step 6 of/);

    await page.goto(page.url().replace(/#.*/, "#step=nonsense"));
    await page.waitForURL(/#step=0$/);
  });
});

test("the page is dark when the user's system is", async () => {
  const use = async (page) => {
    const colours = await page.$eval("body", (body) => [
      getComputedStyle(body).backgroundColor,
      getComputedStyle(body).color,
    ]);
    const [paper, ink] = colours.map((colour) => Number(colour.match(/\d+/)));
    assert(paper < 50 && ink > 200, colours.join());
  };
  await traced(["-a", "kmp", ...DNA], use, { colorScheme: "dark" });
});

test("a character lies over its bytes", async () => {
  const pictures = await steps("-a", "naive", "é", "cè한👍🏽é");
  assert.deepEqual(pictures[0].glyphs, [
    ["è", 1, 2],
    ["한", 3, 3],
    ["👍🏽", 6, 8],
    ["é", 14, 2],
  ]);
  const words = pictures.map((picture) => picture.words);
  assert(words.includes("Compare pattern[1] (A9 of é) with text[2] (A8 of è): different."));
  assert(words.includes("Match at 14."));
});

test("bytes that are no characters are shown as bytes", async () => {
  shell(
    String.raw`needlework trace -a kmp "$(printf '\377')" "$(printf 'a\t\033\377\303')" --html bytes.html`,
    folder,
  );
  await visit("bytes.html", async (page) => {
    assert.deepEqual(await page.locator(".text .cell").allTextContents(), ["a", "\\t", "1B", "FF", "C3"]);
    assert.equal(await page.textContent("h1"), "Searching for \\xFF");
  });
});

test("the user's text stays text", async () => {
  const markup = '</script><img src=x onerror="throw 1">&amp;';
  await traced(["-a", "horspool,suffix-automaton", markup, markup], async (page) => {
    const [pictures] = await walk(page, 20);
    assert.equal(pictures[0].text.map(({ label }) => label).join(""), markup);
    assert.equal(await page.textContent("h1 code"), markup);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("empty words and a pattern longer than the text give a working page", async () => {
  for (const words of [
    ["", ""],
    ["", "ab"],
    ["abc", "a"],
    ["a", ""],
  ]) {
    await traced(["-a", EVERY.join(), ...words], async (page) => {
      await page.click("#last");
      assert.deepEqual(new Set(await page.locator(".said").allTextContents()), new Set(["Done."]));
    });
  }
});
