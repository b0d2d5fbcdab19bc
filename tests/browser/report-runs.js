// Runs to report on. Their answers and counts are real, and their times are set, so no test depends on speed.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, needlework, root } from "./support.js";

/** Reports a stored run of the reference report, and returns its page. */
export function reference(name) {
  needlework("report", join(root, "reports/reference", name), "--out", name);
  return `${name}/index.html`;
}

/** Runs an experiment into the folder `name`. */
export function run(name, fields, ...options) {
  writeFileSync(join(folder, `${name}.ron`), `Experiment(sample_ms: 0, timeout_ms: 60000, ${fields})`);
  needlework("run", `${name}.ron`, "--out", name, ...options);
}

/**
 * Reports the run `from` in the folder `to`, and returns its page. `timeOf` gives each right answer its
 * time in nanoseconds, the factor by which its interval reaches either way, and whether it was disturbed.
 */
export function retimed(from, to, timeOf) {
  const edit = (file, change) => {
    const path = join(folder, from, file);
    writeFileSync(path, change(readFileSync(path, "utf8")));
  };
  const isSteady = (note) => !/^Busy|aligned/.test(note);
  edit("run.json", (text) => {
    const manifest = JSON.parse(text);
    return JSON.stringify({ ...manifest, optimised: true, notes: manifest.notes.filter(isSteady) });
  });
  edit("results.csv", (text) => {
    const lines = text.trimEnd().split("\n");
    const [header, ...rows] = lines.map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/));
    const timed = rows.map((cells) => {
      const row = Object.fromEntries(header.map((column, i) => [column, cells[i]]));
      return Object.values(row.status === "ok" ? { ...row, ...columns(timeOf(row)) } : row);
    });
    return [header, ...timed].map((cells) => `${cells.join()}\n`).join("");
  });
  needlework("report", from, "--out", to);
  return `${to}/index.html`;
}

function columns({ ns, reach = 1.01, isDisturbed = false }) {
  const samples = [1 / reach, 1, 1, 1, 1, reach].map((factor) => Math.round(ns * factor));
  const [median, calm] = [samples[1], isDisturbed ? 4000 : 2000];
  return {
    prepare_ns: 0,
    search_ns: median,
    total_ns: median,
    unlearned_ns: median,
    total_ns_low: samples[0],
    total_ns_high: samples[5],
    samples: 6,
    prepare_samples_ns: "0 0 0 0 0 0",
    search_samples_ns: samples.join(" "),
    calm_ns: calm,
    calm_branches_ns: calm,
  };
}

/** The leader is kmp. It loses once to z, and once to z and naive alike. Times range from ns to ms. */
export function storyTime({ algorithm, family, m }) {
  const exceptions = {
    "Random(sigma: 4) 16": { z: 1 / 2.15, naive: 1 / 1.5 },
    "ThueMorse 2": { z: 0.8, naive: 0.8 },
  };
  const usual = { kmp: 1, z: 2, sentinel: 3, naive: 4, "sbndm-q(q=4)": 6, "rolling-hash-unchecked": 9 };
  const factor = exceptions[`${family} ${m}`]?.[algorithm] ?? usual[algorithm];
  return { ns: 500 * m * factor };
}

/** In the folder `story`: one algorithm is wrong once, one declines short patterns, and one is a plugin. */
export function story() {
  const sizes = "n: [3000], m: [2, 16, 128, 1024]";
  run(
    "story",
    `algorithms: ["kmp", "naive", "z", "sbndm-q(q=4)", "rolling-hash-unchecked"],
    workloads: [(family: ThueMorse, ${sizes}), (family: Random(sigma: 4), ${sizes})]`,
    "--plugin",
    join(root, "examples/plugin/sentinel.c"),
  );
  return retimed("story", "story", storyTime);
}
