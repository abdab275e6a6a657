import { requireChoice, requireInteger, requireNumber, requirePositive } from "@rankfolio/core";

export interface SacSettings {
  /** Steps in the environment. Each one after `randomSteps` is followed by one update. */
  readonly steps: number;
  /** The first steps, which take uniformly random actions. Default 100. */
  readonly randomSteps?: number;
  /** Default 256. */
  readonly batchSize?: number;
  /** Default 100,000. */
  readonly replayCapacity?: number;
  /** Default 0.0003. */
  readonly learningRate?: number;
  /** Default 0.99. */
  readonly discount?: number;
  /** How far the target critics move toward the critics in an update. Default 0.005. */
  readonly targetRate?: number;
  /** Default 1. */
  readonly initialTemperature?: number;
  /** What the temperature steers the policy's entropy toward. Default: minus the number of actions. */
  readonly targetEntropy?: number;
  /** Whose losses train the encoder. Default "critics". */
  readonly encoderGradients?: "critics" | "both" | "none";
  /** Steps between evaluations and checkpoints. Default 1,000. */
  readonly roundSteps?: number;
}

/** Fills in the defaults, and throws on a setting that is out of range. */
export function completeSacSettings(settings: SacSettings, actionSize: number): Required<SacSettings> {
  requireInteger("SAC: actionSize", actionSize, 1);
  const {
    steps,
    randomSteps = 100,
    batchSize = 256,
    replayCapacity = 100_000,
    learningRate = 3e-4,
    discount = 0.99,
    targetRate = 0.005,
    initialTemperature = 1,
    targetEntropy = -actionSize,
    encoderGradients = "critics",
    roundSteps = 1000,
  } = settings;
  requireInteger("SAC: randomSteps", randomSteps, 0);
  requireInteger("SAC: steps, which include randomSteps,", steps, randomSteps + 1);
  const counts = { batchSize, replayCapacity, roundSteps };
  const sizes = { learningRate, initialTemperature };
  const fractions = { discount, targetRate };
  for (const [name, value] of Object.entries(counts)) requireInteger(`SAC: ${name}`, value, 1);
  for (const [name, value] of Object.entries(sizes)) requirePositive(`SAC: ${name}`, value);
  for (const [name, value] of Object.entries(fractions)) requireNumber(`SAC: ${name}`, value, 0, 1);
  requireNumber("SAC: targetEntropy", targetEntropy, -Infinity);
  requireChoice("SAC: encoderGradients", encoderGradients, ["critics", "both", "none"]);
  return { steps, randomSteps, ...counts, ...sizes, ...fractions, targetEntropy, encoderGradients };
}
