import { createRandom } from "@rankfolio/core";
import { listNetLoss } from "@rankfolio/ltr";
import {
  type Arrays,
  adam,
  allocate,
  dense,
  differentiate,
  encoderLayer,
  type ProgramDefinition,
  tf,
} from "@rankfolio/nn";

export interface EncoderSize {
  readonly lists: number;
  readonly items: number;
  /** Of the encoder and of its feed-forward network. */
  readonly width: number;
  readonly heads: number;
}

export const ENCODER_SIZES = {
  S: { lists: 16, items: 6, width: 16, heads: 1 },
  M: { lists: 16, items: 6, width: 256, heads: 1 },
  L: { lists: 88, items: 60, width: 128, heads: 4 },
} as const satisfies Record<string, EncoderSize>;

export const LEARNING_RATE = 1e-3;
const FEATURES = 10;

type Input = "features" | "grades";

/** One Adam step of a one-layer encoder on ListNet's loss. It has no dropout, so that a peer can give the same losses. */
export function encoderStep({ lists, items, width, heads }: EncoderSize): ProgramDefinition<Input, "loss"> {
  return {
    inputs: { features: [lists, items, FEATURES], grades: [lists, items] },
    compute(scope, { features, grades }) {
      const net = scope.at("net");
      const { loss, gradients } = differentiate(net, () => {
        const embedded = dense(net.at("input"), features, width);
        const encoded = encoderLayer(net.at("encoder"), embedded, { heads, feedForwardWidth: width });
        const scores = tf.reshape(dense(net.at("output"), encoded, 1), grades.shape);
        return { loss: tf.mean(listNetLoss(scores, { grades, targets: grades, mask: tf.ones(grades.shape) })) };
      });
      adam(scope.at("adam"), gradients, { learningRate: LEARNING_RATE });
      return { loss };
    },
  };
}

export function encoderBatch(size: EncoderSize): Arrays<Input> {
  const random = createRandom(1);
  const { features, grades } = allocate(encoderStep(size).inputs);
  return { features: features.map(random.normal), grades: grades.map(() => random.integer(5)) };
}
