// Headless Chromium, and a static server on a loopback port for it to visit.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/** Starts the browser that CHROMIUM names, or else the one on PATH. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((directory) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(directory, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A page that waits long enough for a busy machine. */
export async function newPage(browser, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  return page;
}

export async function serve(directory) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = join(directory, pathname.endsWith("/") ? `${pathname}index.html` : pathname);
    readFile(file).then(
      (body) => response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
