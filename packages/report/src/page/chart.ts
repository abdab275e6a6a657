import type * as Plot from "@observablehq/plot";
import type { Row } from "../input.js";

export type Rows = readonly Row[];

/** A chart as a function of its width, since a page without scripts holds one drawing for each size of screen. */
export interface Chart {
  readonly options: (width: number) => Plot.PlotOptions;
  readonly legend?: readonly Series[];
}

export interface Series {
  readonly name: string;
  readonly color: string;
  readonly isDashed?: boolean;
}

/** A drawing below this width is for a phone. */
export const NARROW = 400;

export function frame(width: number): Plot.PlotOptions {
  return {
    width,
    height: width < NARROW ? 220 : 270,
    marginLeft: 50,
    marginRight: 16,
    marginTop: 12,
    marginBottom: 38,
  };
}
