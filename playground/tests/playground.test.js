import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launch, newPage, serve } from "../../crates/wasm/tools/browser.js";

let browser, server, page, problems;

before(async () => {
  // From a subdirectory, as on a static host.
  [browser, server] = await Promise.all([launch(), serve(join(import.meta.dirname, ".."))]);
});

after(async () => {
  await browser.close();
  server.close();
});

beforeEach(async () => {
  problems = [];
  page = await newPage(browser, { permissions: ["clipboard-read", "clipboard-write"] });
  page.on("pageerror", (error) => problems.push(error));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page
    .context()
    .on("request", (request) => request.url().startsWith(server.url) || problems.push(request.url()));
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(problems, [], "the page logs no error, and asks no other host for anything");
});

const open = (fields) => page.goto(`${server.url}dist/${fields ? `#${new URLSearchParams(fields)}` : ""}`);
const press = (name) => page.getByRole("button", { name, exact: true }).click();

/** The texts that match, once the latest edit has been evaluated. */
async function settled(selector) {
  await page.locator('#result[aria-busy="false"]').waitFor();
  return page.locator(selector).allTextContents();
}

async function retype(code) {
  await page.getByLabel("Python code").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(code);
}

test("shows the value and what it cost as you type", async () => {
  await open();
  assert.deepEqual(await settled(".value"), ["18.5"]);
  await retype("'ab' * 3");
  assert.deepEqual(await settled(".value, .type"), ["str", "'ababab'"]);
  for (const used of await settled(".gauge b")) assert.ok(parseInt(used) > 0);
});

test("each example does what it says", async () => {
  const expected = {
    "A sum": "18.5",
    "Big integers": String(2n ** 521n - 1n),
    "A formula": "'1,266.71 a month'",
    "A program": "{'count': 1229, 'largest': 9973}",
    "A model’s reply": "3744",
    Classes: "Fraction(1, 8)",
    "Reading input": "[('to', 2), ('be', 2)]",
    "A dunder walk": "Refused by the gate",
    "9**9**9": "Stopped by a limit",
    "An endless loop": "Stopped by a limit",
    "Not quite Python": "Syntax error",
  };
  await open();
  assert.deepEqual(await settled(".chip"), Object.keys(expected));
  for (const [title, shown] of Object.entries(expected)) {
    await press(title);
    assert.deepEqual(await settled(".value, .status.bad"), [shown], title);
  }
});

test("underlines a diagnostic in place, after characters of two UTF-16 units, with its hint", async () => {
  await open({ code: "result = ['😀😀', true]" });
  assert.deepEqual(await settled(".cm-lintRange-error"), ["true"]);
  assert.match((await settled("#report .hint"))[0], /True/);
  await page.locator(".cm-lintRange-error").hover();
  assert.match(await page.locator(".cm-tooltip .hint").textContent(), /True/);
  await press("line 1, column 17");
  await page.keyboard.type("True");
  assert.deepEqual(await settled(".value, .cm-lintRange"), ["['😀😀', True]"]);
});

test("shows a warning beside the value", async () => {
  await open({ code: "result = 500,000" });
  assert.deepEqual(await settled(".value, .warn .label"), ["(500, 0)", "thousands-separator"]);
});

test("offers the narrowest profile that admits the code", async () => {
  await open({ code: "result = abs(-3)" });
  await press("Switch to calc");
  assert.deepEqual(await settled(".value"), ["3"]);
});

test("reads inputs exactly, and reports bad ones", async () => {
  await open({ code: "(n + 1, x)", profile: "calc", inputs: '{"n": 100000000000000000000, "x": 2.0}' });
  assert.deepEqual(await settled(".value"), ["(100000000000000000001, 2.0)"]);
  await page.getByLabel("Inputs, as JSON").fill("{n");
  assert.deepEqual(await settled("#status"), ["Bad request"]);
  assert.match((await settled("#report .message"))[0], /JSON/);
});

test("inputs keep their order", async () => {
  await open({ code: "list(d)", profile: "calc", inputs: '{"d": {"10": "a", "2": "b"}}' });
  assert.deepEqual(await settled(".value"), ["['10', '2']"]);
});

/** Stops the page's timers, so that whatever happens next happens straight after the last edit. */
const stopTimers = () => page.evaluate(() => (window.setTimeout = () => 0));

async function shows(value) {
  await page.locator(".value").getByText(value, { exact: true }).waitFor();
}

async function writeDraft() {
  await page.getByRole("radio", { name: "calc" }).press("Space");
  await page.getByLabel("Inputs, as JSON").fill('{"n": 6}');
  await page.getByLabel("Entry").fill("ans");
  await page.getByLabel("Markdown reply").check();
  await page.getByLabel("Python code").fill("Here:\n```python\nans = n * 7\n```");
  await shows("42");
}

for (const [start, fields] of Object.entries({ "the bare page": undefined, "a link": { code: "1" } })) {
  test(`a reload straight after typing on ${start} keeps the draft`, async () => {
    await open(fields);
    await stopTimers();
    await writeDraft();
    await page.reload();
    assert.deepEqual(await settled(".value"), ["42"]);
  });
}

test("Back returns from an example to the draft, and Forward to the edited example", async () => {
  await open();
  await stopTimers();
  await writeDraft();
  await press("Big integers");
  await page.getByLabel("Python code").fill("2 ** 5");
  await shows("32");
  await page.goBack();
  await shows("42");
  await page.goForward();
  await shows("32");
});

test("a link opened in the same tab shows what it says, and Back returns to the draft", async () => {
  await open({ code: "1" });
  await stopTimers();
  await writeDraft();
  await open({ code: "2" });
  await shows("2");
  await page.goBack();
  await shows("42");
  await page.goto("about:blank");
  await open({ code: "1" });
  assert.deepEqual(await settled(".value"), ["1"]);
});

test("with storage blocked, the address still keeps the draft", async () => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "sessionStorage", { get: () => decodeURI("%") }),
  );
  await open();
  await writeDraft();
  await press("Big integers");
  await page.goBack();
  await page.reload();
  await shows("42");
});

test("a link from release 0.1.0 opens", async () => {
  const fragment =
    "code=Sure%3A%0A%60%60%60python%0Aans+%3D+s+%2B+%27%23%26%25%2B%C3%A9%27%0A%60%60%60" +
    "&profile=calc&inputs=%7B%22s%22%3A+%22%F0%9F%98%80%22%7D&entry=ans&markdown=true";
  await page.goto(`${server.url}dist/#${fragment}`);
  assert.deepEqual(await settled(".value"), ["'😀#&%+é'"]);
});

test("keeps what was printed before an exception", async () => {
  await open({ code: "print('before')\n1 / 0", profile: "script" });
  assert.deepEqual(await settled("#report .label, .printed"), ["ZeroDivisionError", "before\n"]);
});

test("full reads the box of standard input, which a link keeps, and shows standard error", async () => {
  await open({ code: "import sys\nprint('a', file=sys.stderr)\ninput()", profile: "script" });
  await press("Switch to full");
  await page.getByLabel("Standard input").click();
  await page.keyboard.type("(é");
  await shows("'(é'");
  await page.reload();
  assert.deepEqual(await settled(".value, .printed"), ["'(é'", "a\n"]);
});

test("full has the visitor's time", async () => {
  await page.close();
  page = await newPage(browser, { timezoneId: "Pacific/Marquesas" });
  const code = "import time\ntime.localtime().tm_gmtoff, time.time()";
  const before = Date.now() / 1000;
  await open({ code, profile: "full" });
  const [offset, seconds] = (await settled(".value"))[0].slice(1, -1).split(",").map(Number);
  assert.equal(offset, -9.5 * 3600);
  assert.ok(before - 1 <= seconds && seconds <= Date.now() / 1000 + 1);
});

test("code, values, output and messages stay text", async () => {
  const markup = "<marquee>`hello`</marquee>";
  for (const code of [`print('${markup}')\n'${markup}'`, `raise ValueError('${markup}')`]) {
    await page.goto("about:blank");
    await open({ code, profile: "script" });
    assert.ok((await settled("#report"))[0].includes(markup));
    assert.equal(await page.locator("marquee").count(), 0);
  }
});

test("cuts a huge value short, and says so", async () => {
  await open({ code: "'a' * 4000000" });
  const [shown] = await settled(".value");
  assert.ok(shown.length < 30_000);
  assert.match(shown, /shows only the first/);
});

test("takes edits while a long run is under way, and shows only the latest result", async () => {
  await open({ code: "1", profile: "script" });
  await settled(".value");
  await page.getByLabel("Python code").fill("while True: pass");
  await page.getByLabel("Python code").fill("6 * 7");
  assert.equal(page.workers().length, 1);
  assert.deepEqual(await settled(".value"), ["42"]);
});

test("a copied link restores everything", async () => {
  const code = "Sure:\n```python\nans = s + '#&%+é'\n```";
  await open({ code, profile: "calc", inputs: '{"s": "😀"}' });
  await page.getByLabel("Entry").fill("ans");
  await page.getByLabel("Markdown reply").check();
  await press("Copy link");
  await page.getByText("Copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto("about:blank");
  await page.goto(link);
  assert.deepEqual(await settled(".value"), ["'😀#&%+é'"]);
});

test("a link with an unknown profile gets strict", async () => {
  await open({ code: "abs(1)", profile: "everything" });
  assert.deepEqual(await settled("#status"), ["Refused by the gate"]);
});

test("works from the keyboard alone", async () => {
  await open({ code: "abs(-3)" });
  await page.getByRole("radio", { name: "strict" }).focus();
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await settled(".value"), ["3"]);
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "Python code");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "Inputs, as JSON");
});

test("follows the system's theme until one is chosen", async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  await page.emulateMedia({ colorScheme: "dark" });
  await open();
  const dark = await background();
  await press("Dark theme");
  const light = await background();
  assert.notEqual(light, dark);
  await page.reload();
  assert.equal(await background(), light);
});

test("fits a phone", async () => {
  await page.setViewportSize({ width: 320, height: 640 });
  await open();
  for (const title of ["Big integers", "A program", "A dunder walk"]) {
    await press(title);
    await settled("#report");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, title);
  }
});
