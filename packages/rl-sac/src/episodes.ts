import { deriveSeed, type Environment, type StepResult } from "@rankfolio/core";

/** Which episode is running, and its actions so far, end to end. */
export interface EpisodePosition {
  readonly episode: number;
  readonly actions: Float32Array;
}

/** Runs seeded episodes one after another. It returns to a position by repeating that episode's actions. */
export class Episodes<Observation> {
  readonly #environment: Environment<Observation>;
  readonly #seed: number;
  #episode: number;
  #actions: Float32Array[] = [];
  observation: Observation;

  constructor(environment: Environment<Observation>, seed: number, position?: EpisodePosition) {
    const { episode = 0, actions = new Float32Array() } = position ?? {};
    const { actionSize } = environment;
    this.#environment = environment;
    this.#seed = seed;
    this.#episode = episode;
    this.observation = this.#reset();
    for (let start = 0; start < actions.length; start += actionSize)
      this.step(actions.slice(start, start + actionSize));
  }

  step(action: Float32Array): StepResult<Observation> {
    const result = this.#environment.step(action);
    this.#actions.push(action);
    this.observation = result.observation;
    if (result.terminated || result.truncated) {
      this.#episode++;
      this.observation = this.#reset();
    }
    return result;
  }

  position(): EpisodePosition {
    const { actionSize } = this.#environment;
    const actions = new Float32Array(this.#actions.length * actionSize);
    for (const [step, action] of this.#actions.entries()) actions.set(action, step * actionSize);
    return { episode: this.#episode, actions };
  }

  #reset(): Observation {
    this.#actions = [];
    return this.#environment.reset(deriveSeed(this.#seed, "episode", this.#episode));
  }
}
