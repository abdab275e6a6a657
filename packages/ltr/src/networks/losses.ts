import { logSoftmax, maskedMean, maskLogits, type Tensor, type Tensors, tf } from "@rankfolio/nn";

/** One loss for each list. Scores and labels are [lists, items], and `mask` is 1 for a real item and 0 for padding. */
export type ListLoss = (scores: Tensor, labels: Tensors<"targets" | "grades" | "mask">) => Tensor;

/** ListNet's loss (Cao et al., 2007): the cross entropy between softmax(grades) and softmax(scores). */
export const listNetLoss: ListLoss = (scores, { grades, mask }) => {
  const ideal = tf.mul(tf.softmax(maskLogits(grades, mask)), mask);
  return tf.neg(tf.sum(tf.mul(ideal, logSoftmax(maskLogits(scores, mask))), -1));
};

/** The mean squared distance of the scores from the targets. */
export const squaredErrorLoss: ListLoss = (scores, { targets, mask }) =>
  maskedMean(tf.square(tf.sub(scores, targets)), mask);
