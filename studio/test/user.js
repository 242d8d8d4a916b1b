// What a user does on the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../bindings/js/test/browser.js";

const { browser, address, close } = await serve(fileURLToPath(new URL("..", import.meta.url)));
after(close);

/** Opens the studio in a new profile. `prepare` runs in the page before it does. */
export async function visit(t, prepare = () => {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  const [page, mishaps] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => mishaps.push(error));
  page.on("console", (line) => line.type() === "error" && mishaps.push(line.text()));
  context.on(
    "request",
    (request) =>
      /^(blob:|data:)/.test(request.url()) ||
      request.url().startsWith(address) ||
      mishaps.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(mishaps, []);
  });
  await page.addInitScript(prepare);
  await page.goto(address);
  return new User(page);
}

class User {
  constructor(page) {
    this.page = page;
    this.editor = page.getByLabel("The scene file's text");
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** Takes shares of the width and height of an element, which is the 3D view unless given. */
  async drag(points, element = this.page.locator("canvas")) {
    const { x, y, width, height } = await element.boundingBox();
    for (const [index, [right, down]] of points.entries()) {
      await this.page.mouse.move(x + right * width, y + down * height);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** Waits until the view shows all that has been asked for. */
  async settle() {
    await this.page.locator('.working[aria-hidden="true"]').waitFor({ state: "attached" });
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async scrubTo(time) {
    await this.page.getByLabel("Playhead").fill(`${time}`);
    await this.page.getByRole("timer").getByText(time.toFixed(2), { exact: true }).waitFor();
  }

  async passes(time) {
    await this.page.waitForFunction(
      (time) => Number(document.querySelector("[role=timer]")?.textContent) > time,
      time,
    );
  }

  sees(text) {
    return this.editor.getByText(text).first().waitFor();
  }

  /** Waits until the shot has been worked out to its end. */
  hash() {
    return this.page.locator(".status code").textContent();
  }

  async open(files) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.press("Open"),
    ]);
    await chooser.setFiles(
      Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: "",
        buffer: Buffer.from(content),
      })),
    );
  }

  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, content]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([content], name));
        return transfer;
      },
      [name, content],
    );
    await this.page.locator("canvas").dispatchEvent("drop", { dataTransfer });
  }

  /** The bytes of the file that a button gives. */
  async take(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path());
  }

  async text() {
    return `${await this.take("Save")}`;
  }
}
