export interface Leaf {
  /** What the tree adds to an item's score, learning rate included. */
  readonly value: number;
}

export interface Split {
  /** An index into the model's feature names. */
  readonly feature: number;
  /** Values up to and including this go left. */
  readonly threshold: number;
  readonly missingGoesLeft: boolean;
  /** Zero counts as missing, as well as NaN. Only models read from LightGBM have such splits. */
  readonly zeroIsMissing?: boolean;
  /** Twice the fall in training loss that the split promised, to second order. */
  readonly gain: number;
  readonly left: TreeNode;
  readonly right: TreeNode;
}

export type TreeNode = Leaf | Split;

export function isSplit(node: TreeNode): node is Split {
  return "feature" in node;
}

/** A tree's nodes, each before its children and the left side before the right. */
export function listNodes(node: TreeNode, nodes: TreeNode[] = []): TreeNode[] {
  nodes.push(node);
  return isSplit(node) ? listNodes(node.right, listNodes(node.left, nodes)) : nodes;
}

/** A copy of the tree with each leaf's value changed. */
export function mapLeaves(node: TreeNode, change: (value: number) => number): TreeNode {
  if (!isSplit(node)) return Object.freeze({ value: change(node.value) });
  return Object.freeze({ ...node, left: mapLeaves(node.left, change), right: mapLeaves(node.right, change) });
}
