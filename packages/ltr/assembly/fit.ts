export declare const itemCount: i32;
export declare const width: i32;
/** Items × features, a byte each. */
export declare const binRows: usize;
/** The same bins as features × items. */
export declare const binColumns: usize;
/** A double for each item. */
export declare const scores: usize;
/** A gradient and a hessian for each item. */
export declare const derivatives: usize;
/** The items of the growing tree. Each node owns one stretch. */
export declare const items: usize;
/** The features that the growing tree may use, ascending. */
export declare const features: usize;
/** A histogram has this many bytes for each feature: a summed gradient and hessian for each bin. */
export declare const featureBytes: i32;
/** Four words: the state of the round's random stream. */
export declare const randomState: usize;
