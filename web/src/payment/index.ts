// A payment worked out in the browser, exactly as beliefkit's Python does. tests/cases/payments.json tests both.
export { commitment } from "./draws";
export { settle } from "./settle";
export { storedAnswer } from "./shares";
export { showDraw } from "./show-draw";
export type { Answer, Lottery, Outcome, PaymentRecord, Question, Settlement, Terms } from "./terms";
