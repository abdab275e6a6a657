import { createRandom, type Environment } from "@rankfolio/core";

const GRAVITY = 10;
const STEP_SECONDS = 0.05;
const MAX_TORQUE = 2;
const MAX_SPEED = 8;
const EPISODE_STEPS = 200;

/**
 * Swing a rod upright and hold it there, on the equations of Gymnasium's Pendulum-v1. An observation is the cosine and
 * sine of the angle from upright, then the angular speed. The torque is twice the action.
 */
export function pendulum(): Environment<number[]> {
  let [angle, speed, steps] = [0, 0, 0];
  const observe = (): number[] => [Math.cos(angle), Math.sin(angle), speed];
  return {
    actionSize: 1,
    reset(seed) {
      const random = createRandom(seed);
      [angle, speed, steps] = [Math.PI * (2 * random.uniform() - 1), 2 * random.uniform() - 1, 0];
      return observe();
    },
    step(action) {
      const torque = MAX_TORQUE * Math.max(-1, Math.min(1, action[0]));
      const cost = Math.atan2(Math.sin(angle), Math.cos(angle)) ** 2 + 0.1 * speed ** 2 + 0.001 * torque ** 2;
      const acceleration = 1.5 * GRAVITY * Math.sin(angle) + 3 * torque;
      speed = Math.max(-MAX_SPEED, Math.min(MAX_SPEED, speed + acceleration * STEP_SECONDS));
      angle += speed * STEP_SECONDS;
      return { observation: observe(), reward: -cost, terminated: false, truncated: ++steps >= EPISODE_STEPS };
    },
  };
}
