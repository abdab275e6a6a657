import { type Axes, type Panel, requireSameAxes } from "@rankfolio/data";

/** Named panels on the same axes. A model reads them in the order of the keys. */
export type FeatureSet<Name extends string = string> = Readonly<Record<Name, Panel>>;

/** Applies one transform to every feature, as in `mapFeatures(features, winsorize)`. */
export function mapFeatures<Name extends string>(
  features: FeatureSet<Name>,
  transform: (feature: Panel) => Panel,
): FeatureSet<Name> {
  const entries = Object.entries<Panel>(features).map(([name, feature]) => [name, transform(feature)]);
  return Object.fromEntries(entries);
}

/** The axes that the features share; throws if they differ. */
export function featureAxes(features: FeatureSet): Axes {
  const entries = Object.entries(features);
  if (entries.length === 0) throw new RangeError("The feature set is empty. Give at least one feature.");
  const { times, symbols } = entries[0][1];
  for (const [name, feature] of entries) requireSameAxes(`feature ${name}`, { times, symbols }, feature);
  return { times, symbols };
}
