/** The file of trial modules that a runner needs in order to serve `rankCurrencies` and `runStockFormer`. */
export function strategyModules(): string {
  return import.meta.resolve("#strategies/trials");
}
