import { find, type PageData } from "./page-data";
import type { Session } from "./session";

/** The last page: leave no answer on the device, and compare the draws with what this browser kept. */
export function runEnding({ store }: Session, { drawnFrom }: PageData): void {
  store.remove("draft");
  store.remove("answer");
  const kept = store.get<{ commitment: string; nonce: string }>("draws");
  if (kept && drawnFrom) {
    const agrees = kept.commitment === drawnFrom.commitment && kept.nonce === drawnFrom.nonce;
    find(agrees ? ".draws-agree" : ".draws-differ")?.removeAttribute("hidden");
  }
  const link = find(".own-link");
  if (link) link.textContent = location.origin + location.pathname;
}
