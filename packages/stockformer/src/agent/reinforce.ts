import { type ActionOptions, runPolicy, type TradingObservation, tradingEnvironment } from "@rankfolio/backtest";
import { requireInteger, type TaskOptions } from "@rankfolio/core";
import { rowOf } from "@rankfolio/data";
import { sharpe } from "@rankfolio/metrics";
import type { Weights } from "@rankfolio/nn";
import {
  completeSacSettings,
  type SacCheckpoint,
  type SacModel,
  type SacSettings,
  type TrainedSac,
  trainSac,
} from "@rankfolio/rl-sac";
import { stageOptions, type Training } from "../training.js";

export type Actions = NonNullable<ActionOptions["actions"]>;

export interface ReinforcementSettings {
  readonly hiddenWidths: readonly number[];
  readonly episodeBars: number;
  readonly sac: SacSettings;
}

export interface TrainedTrader extends TrainedSac {
  readonly actions: Actions;
}

interface Lesson<Input extends string> extends ReinforcementSettings {
  readonly model: SacModel<TradingObservation, Input>;
  readonly actions: Actions;
  readonly reward: "return" | "excess";
  readonly weights?: Weights;
}

const REWARD_SCALE = 100;
const [ORDER_SHARES, DEFAULT_CASH] = [100, 100_000];

export function checkReinforcement(name: string, { hiddenWidths, episodeBars, sac }: ReinforcementSettings): void {
  for (const width of hiddenWidths) requireInteger(`Each of ${name}.hiddenWidths`, width, 1);
  requireInteger(`${name}.episodeBars`, episodeBars, 1);
  completeSacSettings(sac, 1);
}

/** The paper's orders of up to 100 shares, unless one such order would cost more than the whole account. */
export function orderActions({ market, train, terms }: Training): Actions {
  const { initialCash = DEFAULT_CASH } = terms;
  return rowOf(market.bars.close, train.end - 1).some((price) => price * ORDER_SHARES > initialCash)
    ? "value"
    : "shares";
}

/** Runs SAC on the training rows with next-open fills, and keeps the policy with the best validation Sharpe ratio. */
export async function reinforce<Input extends string>(
  training: Training,
  name: string,
  recipe: object,
  { model, actions, reward, weights, episodeBars, sac }: Lesson<Input>,
  task: TaskOptions,
): Promise<TrainedTrader> {
  const { market, terms } = training;
  const account = { ...terms, bars: market.bars, universe: market.inputs.available, actions };
  const trained = await trainSac({
    ...sac,
    ...task,
    ...(await stageOptions<SacCheckpoint>(training, name, { ...recipe, terms })),
    environment: tradingEnvironment({
      ...account,
      rows: training.train,
      episodeBars,
      reward,
      rewardScale: REWARD_SCALE,
    }),
    model,
    weights,
    async evaluate(policy) {
      const { returns, periodsPerYear } = await runPolicy(policy, {
        ...account,
        rows: training.validation,
        signal: task.signal,
      });
      return sharpe(returns, { periodsPerYear });
    },
  });
  return { ...trained, actions };
}
