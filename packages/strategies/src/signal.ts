/** What a stored strategy wants to hold next. Pass it to `rebalanceOrders` with an account to get orders. */
export interface Signal {
  /** The row on which it was decided. Trade on the next. */
  readonly time: string;
  /** Fractions of capital, below 0 for a short. Assets that are not held are left out. */
  readonly weights: Readonly<Record<string, number>>;
  /** On that row; for a currency, in dollars. */
  readonly prices: Readonly<Record<string, number>>;
  /** The cost of trading that the strategy was tested with. */
  readonly costBps: number;
  readonly notes: readonly string[];
}
