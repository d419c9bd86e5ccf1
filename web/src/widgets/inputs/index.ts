// To add an input, write a file like its neighbours and list it here.
import type { DistributionInput } from "../distribution";
import type { ProbabilityInput } from "../probability";
import { balls } from "./balls";
import { beans } from "./beans";
import { buttons } from "./buttons";
import { clickAndDrag } from "./click-and-drag";
import { handles } from "./handles";
import { number } from "./number";
import { sketch } from "./sketch";
import { slider } from "./slider";
import { sliders } from "./sliders";
import { text } from "./text";
import { wheel } from "./wheel";

// biome-ignore lint/suspicious/noExplicitAny: each input keeps data of its own type.
type OwnData = any;

export const DISTRIBUTION_INPUTS: Record<string, DistributionInput<OwnData>> = {
  "click-and-drag": clickAndDrag,
  sliders,
  text,
  handles,
  balls,
  sketch,
};

export const PROBABILITY_INPUTS: Record<string, ProbabilityInput<OwnData>> = {
  buttons,
  wheel,
  beans,
  slider,
  number,
};
