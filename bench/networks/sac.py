"""Stable-Baselines3's SAC, with our first weights and our replay."""

from unittest.mock import patch

import gymnasium
import numpy as np
import torch
from harness import serve
from stable_baselines3 import SAC
from stable_baselines3.common.logger import Logger


class Spaces(gymnasium.Env):
    def __init__(self, observations, actions):
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (observations,))
        self.action_space = gymnasium.spaces.Box(-1, 1, (actions,))


def layers_by_path():
    actor = model.actor
    yield from {"actor/mean": actor.mu, "actor/deviation": actor.log_std}.items()
    yield from {"actor/hidden/0": actor.latent_pi[0], "actor/hidden/1": actor.latent_pi[2]}.items()
    for part, critics in ("critics", model.critic), ("targets", model.critic_target):
        for twin, network in enumerate(critics.q_networks):
            yield from zip((f"{part}/{twin}/{name}" for name in ("hidden/0", "hidden/1", "value")), network[::2])


def prepare(weights, steps, sizes, settings):
    global model
    observations, actions = sizes
    steps = steps.reshape(-1, 2 * observations + actions + 2)
    options = {"learning_rate": "learningRate", "batch_size": "batchSize", "tau": "targetRate", "gamma": "discount"}
    options = {theirs: settings[ours] for theirs, ours in options.items()}
    model = SAC("MlpPolicy", Spaces(*sizes), buffer_size=len(steps), device="cpu", **options)
    model.set_logger(Logger(None, []))
    for path, layer in layers_by_path():
        for name, parameter in layer.named_parameters():
            tensor = weights[f"{path}/{name}"]
            parameter.data.copy_(torch.from_numpy(tensor["values"].reshape(tensor["shape"]).T))
    for step in steps:
        now, following, action, (reward, continues) = np.split(step, [observations, 2 * observations, -2])
        model.replay_buffer.add(now, following, action, reward, 1 - continues, [{}])


def update_with(rows, noise, next_noise):
    batch = model.replay_buffer._get_samples(rows.astype(int))
    draws = [torch.from_numpy(array.reshape(len(rows), -1)) for array in (noise, next_noise)]
    with (
        patch.object(model.replay_buffer, "sample", return_value=batch),
        patch("torch.distributions.normal._standard_normal", side_effect=draws),
    ):
        train(1)
    return [model.logger.name_to_value[f"train/{name}"] for name in ("critic_loss", "actor_loss", "ent_coef")]


def train(steps):
    model.train(steps, model.batch_size)


serve(globals())
