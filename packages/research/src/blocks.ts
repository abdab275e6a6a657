import { type LabelSpan, type RowRange, requireInteger, validationSplit } from "@rankfolio/core";
import { addYears, type Period, rowsIn } from "@rankfolio/data";
import { decisionRows, type Schedule } from "@rankfolio/features";

/** `from` and `to` bound the decisions under test. */
export interface BlockOptions extends Period {
  /** The first row with usable features. Default 0. */
  readonly firstRow?: number;
  /** How long one model is traded. Default 5. */
  readonly testYears?: number;
  /** In place of `testYears`: a new model takes over on each of the schedule's decisions, such as "week". */
  readonly retrain?: Schedule;
  /** How much history each later block learns from, or "all". The first block has all earlier rows. Default 5. */
  readonly trainYears?: number | "all";
  /** In place of `trainYears`: how many rows of history every block learns from. */
  readonly trainBars?: number;
  /** The share of the history, at its end, that validates. Default 0.1. */
  readonly validationFraction?: number;
}

/** One model's rows. Its labels for `fit` are known before `validation` starts, and those before `test` starts. */
export interface Block {
  readonly fit: RowRange;
  readonly validation: RowRange;
  readonly test: RowRange;
}

/** How long one model is traded, and how much history it learns from, unless the options say otherwise. */
export const BLOCK_YEARS: number = 5;
const MIN_FIT_ROWS = 30;

/**
 * The rows under test. Without `from` they start on the first 1 January with `trainYears` of usable rows before it,
 * or as soon as there are `trainBars`.
 */
export function testRows(times: readonly string[], options: BlockOptions = {}): RowRange {
  return testPeriod(times, options).rows;
}

/** Cuts the test period into blocks, each with the earlier rows that its model is fitted and validated on. */
export function walkForwardBlocks(
  times: readonly string[],
  options: BlockOptions & { readonly labelSpanBars: LabelSpan },
): Block[] {
  const { validationFraction = 0.1, labelSpanBars } = options;
  const { from, rows } = testPeriod(times, options);
  return handovers(times, from, rows, options).map(({ time, row }, index, all) => {
    const test = { start: row, end: all[index + 1]?.row ?? rows.end };
    const start = historyStart(times, { time, row }, index, options);
    const { fit, validation } = validationSplit({ start, end: test.start }, { validationFraction, labelSpanBars });
    const [fitRows, validationRows] = [fit.end - fit.start, validation.end - validation.start];
    if (fitRows < MIN_FIT_ROWS || (validationFraction > 0 && validationRows === 0)) {
      throw new RangeError(
        `Too little history to train for ${times[test.start]}: the usable rows from ${times[start]} leave ` +
          `${fitRows} to fit and ${validationRows} to validate, and at least ${MIN_FIT_ROWS} and 1 are needed. ` +
          "Start the test later, or give more history.",
      );
    }
    return { fit, validation, test };
  });
}

/** When a model takes over: the time that it is due, and the first row from then. */
interface Handover {
  readonly time: string;
  readonly row: number;
}

function handovers(times: readonly string[], from: string, rows: RowRange, options: BlockOptions): Handover[] {
  const { retrain, testYears = BLOCK_YEARS } = options;
  refuseBoth(options, "retrain", "testYears");
  if (retrain !== undefined) {
    const later = decisionRows(times, retrain).filter((row) => row > rows.start && row < rows.end);
    return [rows.start, ...later].map((row) => ({ time: times[row], row }));
  }
  requireInteger("testYears", testYears, 1);
  const due: Handover[] = [];
  for (let years = 0; ; years += testYears) {
    const time = addYears(from, years);
    const row = rowsIn(times, { from: time }).start;
    if (row >= rows.end) return due;
    if (row === due.at(-1)?.row) due.pop();
    due.push({ time, row });
  }
}

function historyStart(times: readonly string[], { time, row }: Handover, block: number, options: BlockOptions): number {
  const { firstRow = 0, trainBars, trainYears = BLOCK_YEARS } = options;
  if (trainBars !== undefined) return Math.max(firstRow, row - trainBars);
  if (block === 0 || trainYears === "all") return firstRow;
  return Math.max(firstRow, rowsIn(times, { from: addYears(time, -trainYears) }).start);
}

function defaultStart(times: readonly string[], options: BlockOptions): string {
  const { firstRow = 0, trainBars, trainYears = BLOCK_YEARS, to } = options;
  const years = trainYears === "all" ? BLOCK_YEARS : trainYears;
  const from: string | undefined =
    trainBars === undefined ? nextNewYear(addYears(times[firstRow].slice(0, 10), years)) : times[firstRow + trainBars];
  const lastTime = times[times.length - 1];
  const end = to && to < lastTime ? to : lastTime;
  if (from !== undefined && from.slice(0, end.length) <= end) return from;
  const training = trainBars === undefined ? `${years} years` : `${trainBars} rows`;
  throw new RangeError(
    `Too little history: usable rows start on ${times[firstRow]}, so after ${training} of training the test ` +
      `would start ${from ? `on ${from}` : "later"}, but the period ends on ${end}. ` +
      'Give more history, or set an earlier start with "from".',
  );
}

function refuseBoth(options: BlockOptions, one: keyof BlockOptions, other: keyof BlockOptions): void {
  if (options[one] === undefined || options[other] === undefined) return;
  throw new RangeError(`${one} and ${other} set the same thing. Give only one of them.`);
}

function testPeriod(times: readonly string[], options: BlockOptions): { from: string; rows: RowRange } {
  const { firstRow = 0, trainBars, trainYears = BLOCK_YEARS, to } = options;
  requireInteger("firstRow", firstRow, 0, times.length - 1);
  refuseBoth(options, "trainBars", "trainYears");
  if (trainBars !== undefined) requireInteger("trainBars", trainBars, 1);
  if (trainYears !== "all") requireInteger("trainYears", trainYears, 1);
  const from = options.from ?? defaultStart(times, options);
  const rows = rowsIn(times, { from, to });
  if (rows.start === rows.end) {
    throw new RangeError(
      `There are no rows from ${from} to ${to ?? "the end"}: the data runs from ${times[0]} to ${times.at(-1)}.`,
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
