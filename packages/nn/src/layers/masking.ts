import { type Tensor, tf } from "../tf.js";
import { stopGradient } from "../training/gradients.js";

// Far enough down that its exponential is exactly 0, yet finite, so that a wholly masked row gives no NaN.
const MASKED_LOGIT = -1e9;

/** Logits from which a softmax gives nothing to the places where `mask` is 0. The mask broadcasts. */
export function maskLogits(logits: Tensor, mask: Tensor): Tensor {
  return tf.add(logits, tf.mul(tf.sub(1, mask), MASKED_LOGIT));
}

/** The logarithm of a softmax over the last axis. */
export function logSoftmax(logits: Tensor): Tensor {
  const shifted = tf.sub(logits, tf.max(stopGradient(logits), -1, true));
  return tf.sub(shifted, tf.log(tf.sum(tf.exp(shifted), -1, true)));
}

/** The mean over the last axis of the places where `mask` is 1, or 0 if there are none. */
export function maskedMean(values: Tensor, mask: Tensor): Tensor {
  return tf.div(tf.sum(tf.mul(values, mask), -1), tf.maximum(tf.sum(mask, -1), 1));
}
