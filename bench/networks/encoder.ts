import { createRandom } from "@rankfolio/core";
import { listNetLoss } from "@rankfolio/ltr";
import { adam, allocate, dense, differentiate, encoderLayer, tf } from "@rankfolio/nn";
import type { TrainingStep } from "./training-step.js";

/** The feed-forward network is as wide as the encoder. */
const SIZES = {
  S: { lists: 16, items: 6, width: 16, heads: 1 },
  M: { lists: 16, items: 6, width: 256, heads: 1 },
  L: { lists: 88, items: 60, width: 128, heads: 4 },
  XL: { lists: 2816, items: 60, width: 128, heads: 4 },
} as const;
const FEATURES = 10;
const LEARNING_RATE = 1e-3;

/** One Adam step of a one-layer encoder on ListNet's loss. It has no dropout, so that a peer can give the same losses. */
export function encoderStep(size: keyof typeof SIZES): TrainingStep {
  const { lists, items, width, heads } = SIZES[size];
  const inputs = { features: [lists, items, FEATURES], grades: [lists, items] };
  const random = createRandom(1);
  const zeros = allocate(inputs);
  return {
    name: `encoder step ${size}`,
    script: new URL("encoder.py", import.meta.url),
    batch: { features: zeros.features.map(random.normal), grades: zeros.grades.map(() => random.integer(5)) },
    scopes: ["net"],
    settings: { heads, learningRate: LEARNING_RATE },
    program: {
      inputs,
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
    },
  };
}
