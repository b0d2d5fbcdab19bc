// The drawings of a snake's trace.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { folder, needlework } from "./support.js";
import { steps, traced } from "./trace-picture.js";

const snakeSteps = (pattern, snake, algorithm = "kmp") =>
  steps("--task", "snake", "-a", algorithm, pattern, snake);
const saying = (pictures, words) => pictures.filter((picture) => words.test(picture.words));
const STAIRS = ["R1,U1,R2,U2", "R2,U1,R2,U1,R2,U3,R1"];

/** The lines with this look, in lengths from the shape's start, with the y axis pointing up. */
function lines({ lines, start, length }, look, wholeLength) {
  const unit = length / wholeLength;
  const place = ([x, y]) => [x - start[0], start[1] - y].map((pixels) => Math.round(pixels / unit) + 0);
  return lines.filter(({ looks }) => looks.includes(look)).map(({ ends }) => ends.flatMap(place));
}

test("the snake and the pattern are drawn to one scale, with their lengths", async () => {
  const [{ figures }] = await snakeSteps(...STAIRS);
  const [snake, pattern] = figures;
  assert(Math.abs(snake.length / 12 - pattern.length / 6) < 0.01);
  assert.deepEqual(snake.labels, ["2L", "1R", "2L", "1R", "2L", "3R", "1"]);
  assert.deepEqual(pattern.labels, ["≥1L", "1R", "2L", "≥2"]);
});

test("the legend draws the two verdicts on an end differently", async () => {
  await traced(["--task", "snake", "-a", "kmp", ...STAIRS], async (page) => {
    const stroke = (meaning) =>
      page
        .locator("li", { hasText: meaning })
        .locator("path")
        .evaluate((path) => getComputedStyle(path).stroke);
    assert.notEqual(await stroke("an end that fits"), await stroke("an end that fails"));
  });
});

test("only the end that fails is marked, at the length that it needs", async () => {
  const pictures = await snakeSteps(...STAIRS);
  const [[failed], [match]] = [saying(pictures, /too short/), saying(pictures, /^Match/)];
  assert.match(failed.words, /The last needs at least 2, and has 1: too short/);
  assert.deepEqual(lines(failed.figures[0], "fits", 12), [[1, 0, 2, 0]]);
  assert.deepEqual(lines(failed.figures[0], "fails", 12), [[4, 1, 4, 3]]);
  assert.equal(match.words, "Match at 2, forwards: the inside is equal, and both ends fit.");
  assert.deepEqual(lines(match.figures[0], "found", 12), [[3, 1, 6, 4]]);
  assert.deepEqual(lines(match.figures[0], "fails", 12), []);
});

test("the backward pass shows the backward pattern", async () => {
  const pictures = await snakeSteps(...STAIRS);
  const turn = pictures.findIndex(({ words }) => words.endsWith("inside, backwards."));
  const forwards = pictures[turn - 1].figures[1];
  for (const { figures } of pictures.slice(turn)) {
    assert.equal(figures[1].caption, "the pattern, backwards");
    assert.deepEqual(figures[1].labels, ["≥2R", "2L", "1R", "≥1"]);
    assert.deepEqual(figures[1].start, forwards.lines[0].ends[1]);
  }
});

test("a search for both directions at once shows both insides", async () => {
  const pictures = await snakeSteps(...STAIRS, "wu-manber");
  assert.match(pictures[1].words, /forwards and backwards at once/);
  assert.deepEqual(
    pictures[2].pattern.map(({ label }) => label),
    ["1R", "2L", "2L", "1R"],
  );
});

for (const [what, pattern, snake, verdict] of [
  ["one corner", "R2,U1", "R2,U1,R2,U1,R1,D3,R1", /the wrong turn/],
  [
    "one corner on an outline",
    "R3,D1",
    "R3,U2,L3,D2",
    /^Match at 3, backwards: both ends fit at this corner/,
  ],
  ["ends that share a segment", "R2,U2,L3,D2,R2", "R3,U2,L3,D2", /has 1 beside the first/],
  ["a match around an outline's start", "D1,R3,U1", "R3,U2,L3,D2", /^Match at 3/],
  ["a closed pattern", "R2,U1,L2,D1", "U2,L1,D2,R1", /counted already/],
  ["a closed pattern on an open snake", "R1,U1,L1,D1", "D2,R1,U1,L1,D1,R3", /The snake is none/],
]) {
  test(`the verdicts are those of a shape search: ${what}`, async () => {
    const pictures = await snakeSteps(pattern, snake);
    writeFileSync(join(folder, "snake.txt"), snake);
    const count = Number(needlework("snake", "--pattern", pattern, "snake.txt"));
    assert.equal(saying(pictures, /^Match/).length, count);
    assert(saying(pictures, verdict).length > 0);
    for (const { words, pattern } of saying(pictures, /^The ends/)) {
      assert.equal(
        pattern.some(({ mark }) => mark === "fails"),
        words.endsWith("No match."),
        words,
      );
    }
  });
}
