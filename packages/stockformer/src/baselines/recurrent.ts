import { dense, type Scope, type Tensor, tf } from "@rankfolio/nn";

/** The last hidden state of an LSTM over [sequences, steps, channels]. */
export function lstm(scope: Scope, sequences: Tensor, units: number): Tensor {
  let hidden: Tensor = tf.zeros([sequences.shape[0], units]);
  let cell = hidden;
  for (const step of tf.unstack(sequences, 1)) {
    const [input, forget, output, candidate] = tf.split(dense(scope, tf.concat([step, hidden], 1), 4 * units), 4, 1);
    cell = tf.add(tf.mul(tf.sigmoid(forget), cell), tf.mul(tf.sigmoid(input), tf.tanh(candidate)));
    hidden = tf.mul(tf.sigmoid(output), tf.tanh(cell));
  }
  return hidden;
}

/** The last hidden state of a GRU over [sequences, steps, channels]. */
export function gru(scope: Scope, sequences: Tensor, units: number): Tensor {
  let hidden: Tensor = tf.zeros([sequences.shape[0], units]);
  for (const step of tf.unstack(sequences, 1)) {
    const gates = tf.sigmoid(dense(scope.at("gates"), tf.concat([step, hidden], 1), 2 * units));
    const [reset, keep] = tf.split(gates, 2, 1);
    const candidate = tf.tanh(dense(scope.at("candidate"), tf.concat([step, tf.mul(reset, hidden)], 1), units));
    hidden = tf.add(candidate, tf.mul(keep, tf.sub(hidden, candidate)));
  }
  return hidden;
}
