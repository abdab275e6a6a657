import type { Benchmark } from "../harness.js";
import { raceLambdaMart } from "./lambdamart.js";

const benchmark: Benchmark = (python) =>
  raceLambdaMart(python, { lists: 2000, length: 500, width: 50 }, { turns: 1, checkedRounds: 10 });
export default benchmark;
