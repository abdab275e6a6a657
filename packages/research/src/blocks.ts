import { type RowRange, requireInteger, validationSplit } from "@rankfolio/core";
import { addYears, type Period, rowsIn } from "@rankfolio/data";

/** `from` and `to` bound the decisions under test. */
export interface BlockOptions extends Period {
  /** The first row with usable features. Default 0. */
  readonly firstRow?: number;
  /** How long one model is traded. Default 5. */
  readonly testYears?: number;
  /** How much history each later block learns from, or "all". The first block has all earlier rows. Default 5. */
  readonly trainYears?: number | "all";
  /** The share of the history, at its end, that validates. Default 0.1. */
  readonly validationFraction?: number;
}

/** One model's rows. Its labels for `fit` are known before `validation` starts, and those before `test` starts. */
export interface Block {
  readonly fit: RowRange;
  readonly validation: RowRange;
  readonly test: RowRange;
}

const DEFAULT_YEARS = 5;
const MIN_FIT_ROWS = 30;

/** The rows under test. Without `from` they start on the first 1 January with `trainYears` of usable rows before it. */
export function testRows(times: readonly string[], options: BlockOptions = {}): RowRange {
  return testPeriod(times, options).rows;
}

/** Cuts the test period into blocks, each with the earlier rows that its model is fitted and validated on. */
export function walkForwardBlocks(
  times: readonly string[],
  options: BlockOptions & { readonly labelSpanBars: number },
): Block[] {
  const { firstRow = 0, testYears = DEFAULT_YEARS, trainYears = DEFAULT_YEARS } = options;
  const { validationFraction = 0.1, labelSpanBars } = options;
  requireInteger("testYears", testYears, 1);
  const { from, rows } = testPeriod(times, options);
  const rowAt = (years: number): number => rowsIn(times, { from: addYears(from, years) }).start;
  const blocks: Block[] = [];
  for (let years = 0; rowAt(years) < rows.end; years += testYears) {
    const test = { start: rowAt(years), end: Math.min(rowAt(years + testYears), rows.end) };
    if (test.start === test.end) continue;
    const start = years === 0 || trainYears === "all" ? firstRow : Math.max(firstRow, rowAt(years - trainYears));
    const { fit, validation } = validationSplit({ start, end: test.start }, { validationFraction, labelSpanBars });
    const [fitRows, validationRows] = [fit.end - fit.start, validation.end - validation.start];
    if (fitRows < MIN_FIT_ROWS || (validationFraction > 0 && validationRows === 0)) {
      throw new RangeError(
        `Too little history to train for ${times[test.start]}: the usable rows from ${times[start]} leave ` +
          `${fitRows} to fit and ${validationRows} to validate, and at least ${MIN_FIT_ROWS} and 1 are needed. ` +
          "Start the test later, or give more history.",
      );
    }
    blocks.push({ fit, validation, test });
  }
  return blocks;
}

function testPeriod(times: readonly string[], options: BlockOptions): { from: string; rows: RowRange } {
  const { firstRow = 0, trainYears = DEFAULT_YEARS, to } = options;
  requireInteger("firstRow", firstRow, 0, times.length - 1);
  if (trainYears !== "all") requireInteger("trainYears", trainYears, 1);
  const years = trainYears === "all" ? DEFAULT_YEARS : trainYears;
  const from = options.from ?? nextNewYear(addYears(times[firstRow].slice(0, 10), years));
  const rows = rowsIn(times, { from, to });
  const lastTime = times[times.length - 1];
  if (rows.start === rows.end && options.from === undefined) {
    throw new RangeError(
      `Too little history: usable rows start on ${times[firstRow]}, so after ${years} years of training the test ` +
        `would start on ${from}, but the period ends on ${to && to < lastTime ? to : lastTime}. ` +
        'Give more history, or set an earlier start with "from".',
    );
  }
  if (rows.start === rows.end) {
    throw new RangeError(
      `There are no rows from ${from} to ${to ?? "the end"}: the data runs from ${times[0]} to ${lastTime}.`,
    );
  }
  if (rows.start < firstRow) {
    throw new RangeError(
      `Too little history to test from ${from}: usable rows start on ${times[firstRow]}. Start the test later.`,
    );
  }
  return { from, rows };
}

function nextNewYear(date: string): string {
  return date.endsWith("-01-01") ? date : addYears(`${date.slice(0, 4)}-01-01`, 1);
}
