import { button, enable, html, write } from "./dom";
import type { History } from "./history";
import type { Words } from "./words";

export type Command = "undo" | "redo" | "reset" | "confirm";

/** What surrounds every input: the hint above it, and the readout, message and buttons below. */
export class Frame {
  hint: HTMLElement;
  stage: HTMLElement;
  readout: HTMLElement;
  message: HTMLElement;
  private buttons: HTMLElement[];

  constructor(root: HTMLElement, say: Words, run: (command: Command) => void) {
    this.hint = html("p", root, "hint editing");
    this.stage = html("div", root, "stage");
    // Whatever can change in height comes after the stage, so that the stage never moves under the pointer.
    this.readout = html("p", root, "readout");
    this.message = html("p", root, "message", { role: "alert" });
    const tools = html("div", root, "tools editing");
    this.buttons = (["undo", "redo", "reset", "confirm"] as const).map((command) => {
      const node = button(tools, command, say(command));
      node.addEventListener("click", () => run(command));
      return node;
    });
  }

  draw({ past, future, now }: History, confirmable: boolean, message: string): void {
    const [undo, redo, reset, confirm] = this.buttons;
    enable(undo, past.length > 0);
    enable(redo, future.length > 0);
    enable(reset, now.touched);
    // Until there is something to reset, its place goes to the button that keeps the starting answer.
    const confirming = confirmable && !now.touched;
    const leaving = confirming ? reset : confirm;
    if (leaving.matches(":focus")) undo.focus();
    reset.hidden = confirming;
    confirm.hidden = !confirming;
    write(this.message, message);
  }
}
