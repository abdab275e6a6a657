"""How each peer runs a step: in full float32, from a batch in host memory to a loss in host memory."""

import os

# JAX reads these as it loads: one thread on the CPU, and room for others on a card.
os.environ["NPROC"] = "1"
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax
import jax.numpy as jnp
import torch

torch.backends.cuda.matmul.allow_tf32 = False
jax.config.update("jax_default_matmul_precision", "float32")


def unpack(weights):
    return {path: tensor["values"].reshape(tensor["shape"]) for path, tensor in weights.items()}


def torch_parameters(weights, device):
    return {path: torch.tensor(array, device=device, requires_grad=True) for path, array in weights.items()}


def torch_eager(update, batch, device):
    host = {name: torch.from_numpy(array) for name, array in batch.items()}
    return lambda: update({name: tensor.to(device) for name, tensor in host.items()}).item()


def torch_graph(update, batch, tensors, optimizers):
    """Captures `update`. Capturing needs warm-up steps, whose effect on `tensors` and `optimizers` is undone."""
    host = {name: torch.from_numpy(array).pin_memory() for name, array in batch.items()}
    fed = {name: tensor.cuda() for name, tensor in host.items()}
    before = [tensor.detach().clone() for tensor in tensors]
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            update(fed)
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        loss = update(fed)
    with torch.no_grad():
        for tensor, first in zip(tensors, before):
            tensor.copy_(first)
        for optimizer in optimizers:
            for moments in optimizer.state.values():
                for moment in moments.values():
                    moment.zero_()

    def step():
        for name, tensor in host.items():
            fed[name].copy_(tensor, non_blocking=True)
        graph.replay()
        return loss.item()

    return step


def jax_moments(parameters):
    zeros = lambda: jax.tree.map(jnp.zeros_like, parameters)
    return jnp.zeros(()), zeros(), zeros()


def jax_adam(parameters, gradients, moments, rate):
    count, means, squares = moments
    count += 1
    means = jax.tree.map(lambda mean, gradient: 0.9 * mean + 0.1 * gradient, means, gradients)
    squares = jax.tree.map(lambda square, gradient: 0.999 * square + 0.001 * gradient**2, squares, gradients)

    def move(value, mean, square):
        return value - rate * mean / (1 - 0.9**count) / (jnp.sqrt(square / (1 - 0.999**count)) + 1e-8)

    return jax.tree.map(move, parameters, means, squares), (count, means, squares)


def jax_compiled(update, state, batch, on_card):
    """`update` maps a state and a batch to the next state and a loss."""
    state = jax.device_put(state, jax.devices("gpu" if on_card else "cpu")[0])
    compiled = jax.jit(update, donate_argnums=0)

    def step():
        nonlocal state
        state, loss = compiled(state, batch)
        return float(loss)

    return step
