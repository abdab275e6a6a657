// tfjs-core alone registers no gradients, and Node cannot import the file that does. This package has a built copy.
import "@tensorflow/tfjs-layers";
import * as tf from "@tensorflow/tfjs-core";

export type Tensor = tf.Tensor;

export { tf };
