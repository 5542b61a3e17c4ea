// "Check this GPU".

import { open } from "windrule";

import { element, messageOf, onClick } from "./dom.js";

export function offerCheck(): void {
  const [button, copy, report] = [element("run-check"), element("copy-report"), element("report")];
  const say = (textContent: string, className = "") => Object.assign(element("verdict"), { textContent, className });

  onClick("run-check", async () => {
    // A button that was really disabled would lose the focus.
    if (button.ariaDisabled) return;
    [button.ariaDisabled, copy.hidden, report.hidden] = ["true", true, true];
    say("Checking. Most of the time goes into compiling shaders…");
    try {
      // It has a device of its own, since the stage's may be the CPU.
      const device = await open({ backend: "webgpu" });
      const { passed, outcomes, text } = await device.check().finally(() => device.close());
      const failures = outcomes.filter(({ verdict }) => verdict === "failed").length;
      if (passed) say(`All ${outcomes.length} checks passed.`, "passed");
      else say(`${failures} of ${outcomes.length} checks failed.`, "failed");
      [report.textContent, copy.textContent, copy.hidden, report.hidden] = [text, "Copy the report", false, false];
    } catch (error) {
      say(`There is no GPU to check: ${messageOf(error)}.`, "failed");
    }
    button.ariaDisabled = null;
  });

  onClick("copy-report", async () => {
    try {
      await navigator.clipboard.writeText(report.textContent);
      copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(report);
      copy.textContent = "Selected: now copy it";
    }
  });
}
