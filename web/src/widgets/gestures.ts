import type { Context } from "./contract";
import { set } from "./dom";

type Interaction = Pick<Context<unknown>, "commit" | "cancel" | "readonly">;

/** A place on a surface, in fractions from its bottom left corner, and the surface's size in pixels. */
export interface Point {
  x: number;
  y: number;
  width: number;
  height: number;
  /** How near, in pixels, this pointer has to be to take hold of something. */
  reach: number;
}

/** The response to one press. */
export interface Gesture {
  /** The press is on a handle, so a finger drags it in any direction. Elsewhere an upright swipe scrolls. */
  holding?: boolean;
  move(point: Point): void;
  /** A press and release in one place. Without this, it counts as a move to that place. */
  tap?(): void;
}

/**
 * Follow a mouse, pen or finger over `surface`, in the coordinates of `measured`.
 * `begin` must change nothing, since the press may turn out to be a scroll.
 */
export function onDrag(
  context: Interaction,
  surface: HTMLElement,
  measured: HTMLElement,
  begin: (point: Point) => Gesture,
): void {
  if (context.readonly) return;
  surface.classList.add("draggable");
  let press: { down: PointerEvent; point: Point; gesture: Gesture; dragging: boolean } | undefined;
  let box: DOMRect;
  const locate = (event: PointerEvent): Point => ({
    x: (event.clientX - box.left) / box.width,
    y: (box.bottom - event.clientY) / box.height,
    width: box.width,
    height: box.height,
    reach: event.pointerType === "touch" ? 22 : 11,
  });
  const on = (type: string, handle: (event: PointerEvent, held: NonNullable<typeof press>) => void) =>
    surface.addEventListener(type, (event) => {
      if (press?.down.pointerId === (event as PointerEvent).pointerId) handle(event as PointerEvent, press);
    });

  surface.addEventListener("pointerdown", (down) => {
    if (!down.isPrimary || down.button) return;
    context.commit();
    box = measured.getBoundingClientRect();
    const point = locate(down);
    press = { down, point, gesture: begin(point), dragging: false };
    surface.setPointerCapture(down.pointerId);
    if (down.pointerType === "mouse" && !press.gesture.tap) press.gesture.move(point);
  });
  on("pointermove", (event, held) => {
    const { down, gesture } = held;
    if (!held.dragging) {
      const across = Math.abs(event.clientX - down.clientX);
      const upright = Math.abs(event.clientY - down.clientY);
      const mouse = down.pointerType === "mouse";
      if (Math.hypot(across, upright) < (mouse ? 3 : 8)) return;
      if (!mouse && !gesture.holding && upright > 1.5 * across) {
        press = undefined;
        return;
      }
      held.dragging = true;
      if (!gesture.holding) gesture.move(held.point);
    }
    gesture.move(locate(event));
  });
  on("pointerup", (_, { gesture, dragging, point }) => {
    press = undefined;
    if (!dragging) (gesture.tap || gesture.move)(point);
    context.commit();
  });
  on("pointercancel", () => {
    press = undefined;
    context.cancel();
  });
  // touch-action alone cannot tell a handle from the chart around it.
  surface.addEventListener(
    "touchmove",
    (event) => {
      if (event.cancelable && (press?.dragging || press?.gesture.holding)) event.preventDefault();
    },
    { passive: false },
  );
}

/** Handle keys; `handle` says whether it used one. A held key is a single edit. */
export function onKeys(
  context: Interaction,
  node: HTMLElement,
  handle: (event: KeyboardEvent) => unknown,
): void {
  let used = false;
  node.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !handle(event)) return;
    used = true;
    event.preventDefault();
  });
  const release = () => {
    if (used) context.commit();
    used = false;
  };
  node.addEventListener("keyup", release);
  node.addEventListener("focusout", release);
}

const STEPS: Record<string, number> = {
  ArrowUp: 1,
  ArrowRight: 1,
  ArrowDown: -1,
  ArrowLeft: -1,
  PageUp: 10,
  PageDown: -10,
  End: Infinity,
  Home: -Infinity,
};

/** How many steps a key moves a slider: 0 for other keys, and infinitely many for Home and End. */
export const keySteps = (event: KeyboardEvent): number => STEPS[event.key] || 0;

/** Make `node` a slider or spinbutton that the keyboard reaches, and whose keys call `step`. */
export function keyControl<T extends HTMLElement>(
  context: Interaction,
  node: T,
  role: string,
  name: string,
  step: (steps: number, event: KeyboardEvent) => void,
): T {
  onKeys(context, node, (event) => {
    const steps = keySteps(event);
    if (steps) step(steps, event);
    return steps;
  });
  return set(node, { role, tabindex: 0, "aria-label": name, "aria-readonly": context.readonly });
}

/** Run `step` on a click, and again and again while the button is held down. All of it is a single edit. */
export function onPress(context: Interaction, node: HTMLElement, step: () => void): void {
  let timer = 0;
  let repeats = 0;
  const repeat = () => {
    step();
    timer = window.setTimeout(repeat, ++repeats < 10 ? 120 : 50);
  };
  node.addEventListener("pointerdown", (event) => {
    clearTimeout(timer);
    repeats = 0;
    if (!event.button) timer = window.setTimeout(repeat, 500);
  });
  for (const type of ["pointerup", "pointerleave", "pointercancel"])
    node.addEventListener(type, () => {
      clearTimeout(timer);
      // A thumb that rested on the button before scrolling meant nothing by it.
      if (repeats) type === "pointercancel" ? context.cancel() : context.commit();
    });
  node.addEventListener("contextmenu", (event) => event.preventDefault());
  node.addEventListener("click", (event) => {
    if (!repeats || !event.detail) {
      context.commit();
      step();
      context.commit();
    }
    repeats = 0;
  });
}
