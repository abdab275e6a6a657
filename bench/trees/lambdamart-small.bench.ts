import type { Benchmark } from "../harness.js";
import { raceLambdaMart } from "./lambdamart.js";

const benchmark: Benchmark = (python) =>
  raceLambdaMart(python, { lists: 1306, length: 30, width: 10 }, { turns: 7, checkedRounds: 100 });
export default benchmark;
