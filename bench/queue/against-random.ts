// The search beside random draws: 50 trials, 20 seeds. Run with: npx tsx bench/queue/against-random.ts
import { againstRandom, TEST_FUNCTIONS } from "../../test/support/test-functions.js";

for (const testFunction of TEST_FUNCTIONS) console.log(testFunction.name, await againstRandom(testFunction));
