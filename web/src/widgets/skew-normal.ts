import { clamp, sum, times } from "./numbers";

/** The lower, middle and upper handle, each from 0 to 1. */
export type Handles = [number, number, number];

/** The standard normal CDF, to 1e-7 (Abramowitz and Stegun, 26.2.17). */
function normalCdf(z: number): number {
  const t = 1 / (1 + 0.2316419 * Math.abs(z));
  const series =
    t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = (series * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
  return z > 0 ? 1 - tail : tail;
}

/**
 * A skew-normal density, up to a constant, at `count` evenly spaced points from 0 to 1.
 * As in Crosetto and de Haan's software the location is C, the scale R − L and the shape L + R − 2C.
 * With `wide`, the shape is 8 (L + R − 2C) / (R − L), which reaches ±8 at any width.
 */
export function density([low, middle, high]: Handles, count: number, wide: boolean): number[] {
  // Handles pushed together mean one bin, and not a density that is zero at every point.
  const scale = Math.max(high - low, 0.1 / (count - 1));
  const shape = (low + high - 2 * middle) * (wide ? 8 / scale : 1);
  return times(count, (bin) => {
    const z = (bin / (count - 1) - middle) / scale;
    return (Math.exp((-z * z) / 2) * normalCdf(shape * z)) / scale;
  });
}

export function normalised(weights: number[]): number[] {
  const all = sum(weights) || 1;
  return weights.map((weight) => weight / all);
}

/** Handles whose curve resembles `chances`: a normal's 31st and 69th percentiles are one scale apart. */
export function handlesNear(chances: number[]): Handles {
  return [0.31, 0.5, 0.69].map((level) => {
    let below = 0;
    const bin = chances.findIndex((chance) => {
      below += chance;
      return below >= level;
    });
    return clamp((bin + 0.5 - (below - level) / chances[bin]) / (chances.length - 1) || 0);
  }) as Handles;
}
