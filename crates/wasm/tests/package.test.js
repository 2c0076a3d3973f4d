// Uses the `npm pack` archive as its users do, from a directory outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { build } from "vite";
import { launch, newPage, serve } from "../tools/browser.js";

const ROOT = join(import.meta.dirname, "../../..");
const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
];

const project = mkdtempSync(join(tmpdir(), "noexec-consumer-"));
const inProject = (command, ...parts) => execFileSync(command, parts, { cwd: project, encoding: "utf8" });
let browser, server;

function blocks(page, language) {
  const fence = new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms");
  return [...readFileSync(join(ROOT, page), "utf8").matchAll(fence)].map(([, block]) => block);
}

async function outputOf(path) {
  const page = await newPage(browser);
  await page.goto(server.url + path);
  return page.locator("output:not(:empty)").textContent();
}

before(async () => {
  cpSync(join(import.meta.dirname, "consumer"), project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  const archive = inProject("npm", "pack", "--silent", join(ROOT, "crates/wasm/pkg")).trim();
  inProject("npm", "install", "--silent", "--offline", "--no-audit", archive);
  [browser, server] = await Promise.all([launch(), serve(project)]);
});

after(async () => {
  await browser?.close();
  server?.close();
  rmSync(project, { recursive: true });
});

for (const [name, most] of Object.entries({ noexec: 1_500_000, "noexec/strict": 400_000 })) {
  test(`${name} is at most ${most / 1000} kB gzipped, with its scripts`, () => {
    const entry = join(project, "node_modules", name, "index.js");
    const [script] = buildSync({
      entryPoints: [entry],
      bundle: true,
      format: "esm",
      write: false,
    }).outputFiles;
    const files = [script.contents, readFileSync(join(entry, "../engine_bg.wasm"))];
    const size = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
    assert.ok(size <= most, `${size} bytes`);
  });

  test(`Node needs no set-up for ${name}, with import or with require`, () => {
    const imported = `import { run } from "${name}"; console.log(run("result = 1 + 1").repr)`;
    const required = String.raw`console.log(require("${name}").evaluate("'\\N{DIGIT TWO}'"))`;
    assert.equal(inProject("node", "--input-type=module", "-e", imported), "2\n");
    assert.equal(inProject("node", "--input-type=commonjs", "-e", required), "2\n");
  });
}

const PROGRAMS = {
  import: 'import { run } from "noexec"; console.log(run("1 + 1").repr)',
  require: 'console.log(require("noexec").run("1 + 1").repr)',
  strict: 'import { run } from "noexec/strict"; console.log(run("1 + 1").repr)',
};

for (const [format, extension] of Object.entries({ esm: "mjs", cjs: "cjs" })) {
  test(`a Node program that esbuild bundles as ${format} runs with no file beside it`, (context) => {
    const elsewhere = mkdtempSync(join(tmpdir(), "noexec-bundle-"));
    context.after(() => rmSync(elsewhere, { recursive: true }));
    for (const [name, contents] of Object.entries(PROGRAMS)) {
      const outfile = join(elsewhere, `${name}.${extension}`);
      const stdin = { contents, resolveDir: project };
      assert.deepEqual(buildSync({ stdin, bundle: true, platform: "node", format, outfile }).warnings, []);
      assert.equal(execFileSync("node", [outfile], { cwd: elsewhere, encoding: "utf8" }), "2\n");
    }
  });
}

test("the declarations check a user's code", () => {
  const tsc = join(ROOT, "node_modules/.bin/tsc");
  assert.equal(
    inProject(tsc, "--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022", "typed.mts"),
    "",
  );
});

test("a bundled page and its worker evaluate", async () => {
  await build({ root: project, base: "./", logLevel: "warn" });
  assert.deepEqual(JSON.parse(await outputOf("dist/")), {
    early: "noexec is not loaded yet: call `await init()` first",
    missing: "rejected",
    page: String(2n ** 64n),
    worker: String(3n ** 40n),
    strict: [42, "unsupported", "syntax"],
  });
});

test("the manual's page works with no bundler", async () => {
  writeFileSync(join(project, "unbundled.html"), blocks("docs/reference/javascript.md", "html")[0]);
  assert.equal(await outputOf("unbundled.html"), String(2n ** 100n));
});

for (const page of PAGES.filter((name) => name.endsWith(".md"))) {
  for (const [index, block] of blocks(page, "js").entries()) {
    test(`example ${index + 1} of ${page} prints what its "// =>" comments say`, () => {
      const printed = inProject("node", "--input-type=module", "-e", block);
      const promised = [...block.matchAll(/\/\/ => (.*)/g)].map(([, line]) => `${line}\n`).join("");
      if (promised) assert.equal(printed, promised);
    });
  }
}
