"""The step of encoder-step.ts in PyTorch and in JAX, each with its own fused operations."""

import engines
import jax
import torch
import torch.nn.functional as F
from harness import serve


def torch_loss(parameters, batch, heads):
    def dense(path, x):
        return F.linear(x, parameters[f"net/{path}/weight"], parameters[f"net/{path}/bias"])

    def norm(path, x):
        return F.layer_norm(x, x.shape[-1:], parameters[f"net/{path}/scale"], parameters[f"net/{path}/shift"])

    x = dense("input", batch["features"])
    projected = [dense(f"encoder/attention/{name}", x) for name in ("query", "key", "value")]
    mixed = F.scaled_dot_product_attention(*(part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in projected))
    x = norm("encoder/norm1", x + dense("encoder/attention/output", mixed.transpose(1, 2).flatten(2)))
    x = norm("encoder/norm2", x + dense("encoder/contract", F.relu(dense("encoder/expand/0", x))))
    return F.cross_entropy(dense("output", x).squeeze(-1), batch["grades"].softmax(-1))


def jax_loss(parameters, batch, heads):
    def dense(path, x):
        return x @ parameters[f"net/{path}/weight"] + parameters[f"net/{path}/bias"]

    def norm(path, x):
        return jax.nn.standardize(x, epsilon=1e-5) * parameters[f"net/{path}/scale"] + parameters[f"net/{path}/shift"]

    x = dense("input", batch["features"])
    projected = [dense(f"encoder/attention/{name}", x) for name in ("query", "key", "value")]
    mixed = jax.nn.dot_product_attention(*(part.reshape(*x.shape[:2], heads, -1) for part in projected))
    x = norm("encoder/norm1", x + dense("encoder/attention/output", mixed.reshape(x.shape)))
    x = norm("encoder/norm2", x + dense("encoder/contract", jax.nn.relu(dense("encoder/expand/0", x))))
    return -(jax.nn.softmax(batch["grades"]) * jax.nn.log_softmax(dense("output", x)[..., 0])).sum(-1).mean()


def torch_step(weights, batch, heads, rate, on_card, captured):
    device = "cuda" if on_card else "cpu"
    parameters = engines.torch_parameters({path: array.T.copy() for path, array in weights.items()}, device)
    optimizer = torch.optim.Adam(parameters.values(), rate, fused=True, capturable=captured)

    def update(fed):
        optimizer.zero_grad()
        loss = torch_loss(parameters, fed, heads)
        loss.backward()
        optimizer.step()
        return loss.detach()

    if captured:
        return engines.torch_graph(update, batch, list(parameters.values()), [optimizer])
    return engines.torch_eager(update, batch, device)


def jax_step(weights, batch, heads, rate, on_card):
    def update(state, fed):
        parameters, moments = state
        loss, gradients = jax.value_and_grad(jax_loss)(parameters, fed, heads)
        return engines.jax_adam(parameters, gradients, moments, rate), loss

    return engines.jax_compiled(update, (weights, engines.jax_moments(weights)), batch, on_card)


ENGINES = {
    "PyTorch eager": lambda *work: torch_step(*work, captured=False),
    "PyTorch CUDA graph": lambda *work: torch_step(*work, captured=True),
    "JAX": jax_step,
}


def prepare(engine, on_card, size, weights, batch, rate):
    global step
    lists = size["lists"], size["items"]
    shaped = {"features": batch["features"].reshape(*lists, -1), "grades": batch["grades"].reshape(lists)}
    step = ENGINES[engine](engines.unpack(weights), shaped, size["heads"], rate, on_card)


def train(steps):
    return [step() for _ in range(steps)]


serve(globals())
