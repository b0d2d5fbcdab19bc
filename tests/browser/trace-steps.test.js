// Whole traces, with each step's picture held to its words.

import assert from "node:assert/strict";
import test from "node:test";
import { overprinted } from "./support.js";
import { steps, traced, walk } from "./trace-picture.js";

const range = (from, len) => Array.from({ length: len }, (_, i) => from + i);
const labels = (cells) => cells.map((cell) => cell.label);

/** Each kind of sentence, and what the picture must then show. Its numbers come as numbers. */
const RULES = {
  compare: [
    /^Compare \w+\[(\d+)\] \((.+)\) with \w+\[(\d+)\] \((.+)\): (\w+)\.$/,
    ({ pattern, text, now }, _, index, own, at, other, outcome) => {
      assert.deepEqual(pattern[index], { at, label: own, mark: outcome });
      assert.deepEqual(text[at], { at, label: other, mark: outcome });
      assert.deepEqual(now, [[at, 1]]);
      assert.equal(outcome === "equal", own === other);
    },
  ],
  read: [
    /^Read \w+\[(\d+)\] \((.+?)\)\./,
    ({ text, now }, _, at, label) => assert.deepEqual([now, text[at].label], [[[at, 1]], label]),
  ],
  readMany: [
    /^Read \w+\[(\d+)\.\.(\d+)\]\.$/,
    ({ now }, _, at, end) => assert.deepEqual(now, [[at, end - at]]),
  ],
  window: [
    /Window at (\d+)\.$/,
    ({ pattern, was }, _, at) => assert.deepEqual([pattern[0].at, was], [at, undefined]),
  ],
  shift: [
    /^.{20,}\. Shift by (\d+), to (\d+)\.$/,
    ({ pattern, was }, _, by, to) => assert.deepEqual([pattern[0].at, was], [to, to - by]),
  ],
  match: [
    /^Match at (\d+)/,
    ({ pattern, text, now, matched, figures }, _, at) => {
      assert.deepEqual([pattern[0].at, now], [at, [[at, pattern.length]]]);
      assert(range(at, pattern.length).every((i) => matched.includes(i)));
      const inside = (cells) => labels(figures.length > 0 ? cells.slice(1, -1) : cells);
      assert.deepEqual(inside(pattern), inside(text.slice(at, at + pattern.length)));
    },
  ],
  failure: [
    /^With (\d+) matched, the table says (-?\d+): .* Shift by (\d+), to (\d+)\.$/,
    ({ used, spanned }, _, matched, border, by, to) => {
      assert.deepEqual(used, [[`${matched}`, `${border}`]]);
      assert.deepEqual([by, spanned], [matched - border, range(to, border)]);
    },
  ],
  box: [
    /^From its offset (\d+) on, the Z box has (\d+) left, and Z\[\d+\] is (\d+)\. (That is less|So the rest)/,
    ({ used, spanned, pattern }, _, offset, left, z, verdict) => {
      assert.deepEqual([used, spanned.length], [[[`${offset}`, `${z}`]], offset + left]);
      assert.equal(verdict === "That is less", z < left);
      if (z >= left) assert.equal(pattern[0].at, spanned[offset]);
    },
  ],
  shiftTable: [
    /the shift table says (\d+): .* Shift by (\d+)/,
    ({ used, text, pattern, was, tables }, _, entry, by) => {
      const last = text[was + pattern.length - 1].label;
      assert.deepEqual([by, used], [entry, [[tables[0].keys.includes(last) ? last : "other", `${entry}`]]]);
    },
  ],
  hashes: [
    /^The hashes (agree|differ)/,
    ({ values, pattern, text }, _, verdict) => {
      assert.deepEqual([values.length, values[0] === values[1]], [2, verdict === "agree"]);
      assert.equal(
        pattern.every(({ at, label }) => text[at].label === label),
        verdict === "agree",
      );
    },
  ],
  edge: [
    /State (\d+) .* transition by (\S+) to state (\d+)\.$/,
    ({ state, taken }, _, from, label, to) =>
      assert.deepEqual([state, taken], [`${from}`, [`${from}`, `${to}`, label]]),
  ],
  clone: [/move to its clone (\d+)\./, ({ taken }, _, clone) => assert.equal(taken[1], `${clone}`)],
  walk: [
    /^Look up \w+\[\d+\] \((.+)\) in the index\. It leads to state (\d+)\.$/,
    ({ state, taken }, before, label, to) =>
      assert.deepEqual([state, taken], [`${to}`, [before.state, `${to}`, label]]),
  ],
  ends: [
    /^The ends at (\d+), (\w+)\. The first needs at least (\d+) .* has (\d+) .*: (.+)\. The last needs at least (\d+), and has (\d+): (.+)\. (.+)\.$/,
    (
      { pattern, text, figures },
      _,
      at,
      way,
      firstNeeds,
      firstHas,
      first,
      lastNeeds,
      lastHas,
      last,
      verdict,
    ) => {
      const [ends, marks] = [
        [pattern[0], pattern.at(-1)],
        [first, last].map((own) => (own === "it fits" ? "fits" : "fails")),
      ];
      assert.deepEqual([ends[0].at, figures[1].caption], [at, `the pattern, ${way}`]);
      assert.deepEqual(
        ends.map(({ label }) => Number(label.match(/^≥(\d+)/)[1])),
        [firstNeeds, lastNeeds],
      );
      assert.deepEqual(
        ends.map((end) => Number.parseInt(text[end.at].label, 10)),
        [firstHas, lastHas],
      );
      assert.deepEqual(
        ends.map((end) => end.mark),
        marks,
      );
      for (const { lines } of figures) {
        assert.deepEqual(
          lines.filter(({ looks }) => looks[0] === "end").map(({ looks }) => looks[1]),
          marks,
        );
      }
      assert.equal(verdict === "Both fit", !marks.includes("fails"));
    },
  ],
  plain: [/^(Ready\.|Done\.|The search begins|The pattern's state lists)|No window is left\.$/, () => {}],
};

/** Holds every step to the rules, and returns the names of those that applied. */
function hold(pictures) {
  const applied = new Set();
  for (const [step, picture] of pictures.entries()) {
    const rules = Object.entries(RULES).filter(([, [sentence]]) => sentence.test(picture.words));
    assert(rules.length > 0, `no rule for: ${picture.words}`);
    for (const [name, [sentence, check]] of rules) {
      const parts = picture.words.match(sentence).slice(1);
      const values = parts.map((part) => (/^-?\d+$/.test(part) ? Number(part) : part));
      assert.doesNotThrow(
        () => check(picture, pictures[step - 1], ...values),
        `step ${step}: ${picture.words}`,
      );
      applied.add(name);
    }
    const matches = pictures.slice(0, step + 1).filter(({ words }) => words.startsWith("Match at"));
    assert.match(picture.totals, new RegExp(`Matches: ${matches.length}\\.`));
    assert.equal(picture.hidden, 0, picture.words);
  }
  return applied;
}

const WORDS = ["abaab", "abaabaababbcaabaab"];
const SNAKE = ["--task", "snake", "R1,U1,R2,U2", "R2,U1,R2,U1,R2,U3,R1,U2,R1,U1,L3,D1,L2,D1,R1"];

for (const [algorithm, input, expected] of [
  ["kmp", WORDS, ["compare", "shift", "failure", "match"]],
  ["z", WORDS, ["compare", "shift", "box", "match"]],
  ["horspool", WORDS, ["read", "shift", "shiftTable", "match"]],
  ["rolling-hash", WORDS, ["readMany", "read", "shift", "hashes", "compare", "match"]],
  ["rolling-hash-unchecked", WORDS, ["hashes", "match"]],
  ["suffix-automaton", ["abab", "abababbabab"], ["edge", "clone", "walk", "match"]],
  ["kmp", SNAKE, ["compare", "shift", "failure", "ends", "match"]],
]) {
  test(`each picture agrees with its words: ${algorithm} ${input.join(" ")}`, async () => {
    const applied = hold(await steps("-a", algorithm, ...input));
    assert.deepEqual(
      expected.filter((name) => !applied.has(name)),
      [],
    );
  });
}

test("the rolling hash gives its verdict on every window", async () => {
  const pictures = await steps("-a", "rolling-hash", "aba", "ababba");
  const verdicts = pictures.flatMap(({ words }) => words.match(/^The hashes (\w+)/)?.[1] ?? []);
  assert.deepEqual(verdicts, ["agree", "differ", "differ", "differ"]);
});

test("Horspool shows its shift table", async () => {
  const pictures = await steps("-a", "horspool", "GCAGAGAG", "GCATCGCAGAGAGTATACAGTACG");
  assert.deepEqual(pictures[1].tables, [{ keys: ["A", "C", "G", "other"], entries: ["1", "6", "2", "8"] }]);
});

test("the automaton is in the pattern's state at each match, with the pattern laid there", async () => {
  const pictures = await steps("-a", "suffix-automaton", "abab", "abababbabab");
  const matches = pictures.filter(({ words }) => words.startsWith("Match"));
  assert.deepEqual(matches.map(({ state, pattern }) => [state, pattern[0].at]).sort(), [
    ["4", 0],
    ["4", 2],
    ["4", 7],
  ]);
});

test("no edge of the automaton comes near a state that it does not join", async () => {
  for (const text of ["abababbabab", "abcbcabbacbcaabccbabcabacbbcaacbabcbcacbab"]) {
    await traced(["-a", "suffix-automaton", "abab", text], async (page) => {
      await page.click("#last");
      const touched = await page.$$eval(".automaton path", (paths) => {
        const circles = [...document.querySelectorAll(".state circle")];
        return paths.map((path) => {
          const points = Array.from({ length: path.getTotalLength() / 5 + 1 }, (_, i) =>
            path.getPointAtLength(5 * i),
          );
          const isNear = ({ cx, r }) =>
            points.some(({ x, y }) => Math.hypot(x - cx.baseVal.value, y) < r.baseVal.value + 6);
          return circles.filter(isNear).length;
        });
      });
      assert(touched.length > text.length);
      assert.deepEqual(new Set(touched), new Set([2]));
    });
  }
});

test("the labels of the edges that leave one state keep apart", async () => {
  await traced(["-a", "suffix-automaton", "국어", "한국어 café 국어"], async (page) => {
    await page.click("#last");
    assert((await page.locator(".edge text").count()) > 30);
    assert.deepEqual(await overprinted(page), []);
  });
});

test("a cut trace ends with the totals of the whole search", async () => {
  await traced(["-a", "naive", "a".repeat(30), "a".repeat(200)], async (page) => {
    const [[, last]] = await walk(page, 100_000);
    assert.match(last.words, /^The trace is cut here/);
    assert.equal(last.totals, "Comparisons: 5130. Reads: 5130. Matches: 171.");
    assert.equal(last.matched.length, 200);
  });
});
