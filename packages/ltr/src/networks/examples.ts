import { itemCount, type LabelledLists, type Lists } from "@rankfolio/core";
import { applyScaler, type Scaler } from "@rankfolio/features";
import type { Examples, Shapes } from "@rankfolio/nn";

export type ListInput = "features" | "mask";
export type LabelInput = "targets" | "grades";

/** Lists as a network reads them: standardised, with a missing value at its training mean. */
export interface ScaledLists {
  readonly features: Float32Array;
  readonly width: number;
  readonly offsets: Int32Array;
}

/** With `apart`, each item becomes a list of its own. */
export function scaleLists(lists: Lists, scaler: Scaler, apart: boolean): ScaledLists {
  const features = new Float32Array(applyScaler(scaler, lists.features));
  for (let cell = 0; cell < features.length; cell++) features[cell] ||= 0;
  return {
    features,
    width: lists.featureNames.length,
    offsets: apart ? new Int32Array(itemCount(lists) + 1).map((_, item) => item) : lists.offsets,
  };
}

export function listShapes(length: number, width: number): Shapes<ListInput> {
  return { features: [length, width], mask: [length] };
}

/** The chosen lists, or all of them, each padded with zeros. */
export function listExamples(
  { features, width, offsets }: ScaledLists,
  chosen?: readonly number[],
): Examples<ListInput> {
  return {
    count: chosen?.length ?? offsets.length - 1,
    ignoresSeed: true,
    write(index, { features: target, mask }): void {
      const list = chosen ? chosen[index] : index;
      const first = offsets[list] * width;
      const length = offsets[list + 1] - offsets[list];
      for (let cell = 0; cell < length * width; cell++) target[cell] = features[first + cell];
      for (let item = 0; item < length; item++) mask[item] = 1;
    },
  };
}

export function labelledExamples(
  scaled: ScaledLists,
  { targets, grades }: LabelledLists,
): Examples<ListInput | LabelInput> {
  const unlabelled = listExamples(scaled);
  return {
    count: unlabelled.count,
    ignoresSeed: true,
    write(list, target, seed): void {
      unlabelled.write(list, target, seed);
      const start = scaled.offsets[list];
      for (let item = start; item < scaled.offsets[list + 1]; item++) {
        target.targets[item - start] = targets[item];
        target.grades[item - start] = grades[item];
      }
    },
  };
}
