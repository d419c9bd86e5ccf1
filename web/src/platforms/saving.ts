// The end of a study whose data the browser itself must deliver.
import { html } from "../widgets/dom";
import { exitOf, showEnding } from "./ending";
import { type Frame, pressed, sayIn, words } from "./frame";
import type { Run } from "./run";

export type Save = (text: string, fileName: string) => Promise<unknown>;

function download(text: string, fileName: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
}

/** The result and the completion code wait until `save` has succeeded. Without it, the file is downloaded. */
export async function saveAndEnd(
  frame: Frame,
  run: Run,
  text: string,
  suffix: string,
  save?: Save | null,
): Promise<void> {
  const say = sayIn(run.language);
  const fileName = `beliefkit-${run.visit.id}.${suffix}`;
  const offerFile = (parent: Node) =>
    words("button", html("div", parent, "actions"), say("download")).addEventListener("click", () =>
      download(text, fileName),
    );
  while (!run.scratch.get("saved")) {
    const card = html("section", frame.open(run.language), "card");
    const status = words("p", card, say("saving"));
    status.setAttribute("role", "status");
    try {
      await (save ?? download)(text, fileName);
      run.scratch.set("saved", true);
    } catch (error) {
      console.error(error);
      Object.assign(status, { className: "notice", textContent: say("not_saved") });
      const again = pressed(card, say("try_again"));
      offerFile(card);
      await again;
    }
  }
  const main = showEnding(frame, run, exitOf(run), false);
  if (!save) {
    const card = html("section", main, "card");
    words("p", card, say("downloaded"));
    offerFile(card);
  }
  if (!run.plan.sharedDevice && run.visit.kind === "live") return;
  pressed(main, say("next_respondent")).then(() => {
    run.forget();
    location.reload();
  });
}
