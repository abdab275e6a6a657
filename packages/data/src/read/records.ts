const FIRST_BLOCK = 256;
const LARGEST_BLOCK = 65_536;
const KEYS = 3;

interface Block {
  /** For each record, the index of its time, the index of its asset and its row in the table. */
  readonly keys: Int32Array;
  readonly values: Float64Array;
  length: number;
}

/** A growing list of observations, kept in blocks so that growth copies nothing. */
export class Records {
  readonly #blocks: Block[] = [];
  #capacity = 0;

  constructor(readonly width: number) {}

  add(time: number, asset: number, row: number, values: Float64Array): void {
    let block = this.#blocks[this.#blocks.length - 1];
    if (this.#capacity === 0 || block.length === this.#capacity) {
      this.#capacity = Math.min(Math.max(2 * this.#capacity, FIRST_BLOCK), LARGEST_BLOCK);
      const size = this.#capacity;
      block = { keys: new Int32Array(size * KEYS), values: new Float64Array(size * this.width), length: 0 };
      this.#blocks.push(block);
    }
    const index = block.length++;
    block.keys[index * KEYS] = time;
    block.keys[index * KEYS + 1] = asset;
    block.keys[index * KEYS + 2] = row;
    for (let field = 0; field < this.width; field++) block.values[index * this.width + field] = values[field];
  }

  /** A record's values start at `values[offset]`. */
  forEach(visit: (time: number, asset: number, row: number, values: Float64Array, offset: number) => void): void {
    for (const { keys, values, length } of this.#blocks) {
      for (let index = 0; index < length; index++) {
        visit(keys[index * KEYS], keys[index * KEYS + 1], keys[index * KEYS + 2], values, index * this.width);
      }
    }
  }
}
