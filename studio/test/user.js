// Drives the page as a user does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../bindings/js/test/browser.js";

const { browser, address, close } = await serve(fileURLToPath(new URL("..", import.meta.url)));
after(close);

/** Opens the studio in a new browser profile. `prepare` runs before the page's scripts. */
export async function openStudio(t, prepare = () => {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  const [page, errors] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  context.on(
    "request",
    (request) =>
      /^(blob:|data:)/.test(request.url()) ||
      request.url().startsWith(address) ||
      errors.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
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

  /** Drags through points given as shares of an element's size. The default is the 3D view. */
  async drag(points, element = this.page.locator("canvas")) {
    const { x, y, width, height } = await element.boundingBox();
    for (const [index, [right, down]] of points.entries()) {
      await this.page.mouse.move(x + right * width, y + down * height);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** Waits until the view has drawn the requested frame. */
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

  async waitForTime(time) {
    await this.page.waitForFunction(
      (time) => Number(document.querySelector("[role=timer]")?.textContent) > time,
      time,
    );
  }

  waitForText(text) {
    return this.editor.getByText(text).first().waitFor();
  }

  /** Waits until the shot has been simulated to its end, and returns its hash. */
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

  /** Presses a button, and returns the bytes of the file that it downloads. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path());
  }

  async text() {
    return `${await this.download("Save")}`;
  }
}
