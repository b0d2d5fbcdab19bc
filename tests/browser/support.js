// The command in a folder of its own, and its pages in the Chromium that is on the PATH.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 400, height: 800 };

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "needlework-"));

const command = process.env.NEEDLEWORK ?? join(root, "target/debug/needlework");
assert(existsSync(command), `there is no ${command}; run cargo build, or set NEEDLEWORK`);

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)))
  .find(existsSync);
assert(executablePath, "there is no chromium on the PATH");

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs the command in the folder, and returns what it printed. */
export function needlework(...words) {
  return execFileSync(command, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** The lines that a command writes to standard error. */
export function cautions(line) {
  const { status, stderr } = spawnSync(command, line.split(" "), { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return stderr.split("\n").filter(Boolean);
}

/** Runs a line as a user would paste it into a shell. */
export function shell(line, cwd) {
  const env = { ...process.env, PATH: dirname(command) + delimiter + process.env.PATH };
  execFileSync("sh", ["-c", line], { cwd, env, stdio: "pipe" });
}

/** Passes a page of the folder to `use`. Fails on a console error, and on a request to the network. */
export async function visit(file, use, options = {}) {
  const context = await browser.newContext({ viewport: LAPTOP, ...options });
  try {
    const [page, errors] = [await context.newPage(), []];
    page.setDefaultTimeout(10_000);
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || errors.push(request.url()));
    await page.goto(pathToFileURL(join(folder, file)).href);
    await use(page);
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

/** The pairs of texts that overprint each other, in the drawings that are shown. */
export function overprinted(page) {
  return page.$$eval("svg", (drawings) =>
    drawings.flatMap((drawing) => {
      const texts = [...drawing.querySelectorAll("text")].map((text) => [text, text.getBoundingClientRect()]);
      const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
      // A line's box has some empty room above and below its letters.
      const meet = (a, b) =>
        shared(a, b, "left", "right") > 0.5 &&
        shared(a, b, "top", "bottom") > Math.min(a.height, b.height) / 4;
      return texts.flatMap(([text, box], i) =>
        texts
          .slice(0, i)
          .flatMap(([other, own]) => (meet(box, own) ? text.textContent + other.textContent : [])),
      );
    }),
  );
}
