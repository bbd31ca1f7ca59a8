"""A PyTorch training loop whose random-resized-crop, flip and normalisation are one call.

The pictures have many sizes and stay on the GPU, if there is one. They are stripes, and the model
learns whether those lie or stand, which no crop or flip changes.
"""

import numpy as np
import torch
from torch import nn

import warpix

STEPS, BATCH, SIDE = 60, 32, 32
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
rng = np.random.default_rng(0)
torch.manual_seed(0)


def stripes(do_stand: bool) -> torch.Tensor:
    y, x, _ = np.indices((*rng.integers(80, 200, 2), 3))
    wave = 128 + 80 * np.sin((x if do_stand else y) / rng.uniform(2, 4))
    return torch.from_numpy((wave + rng.uniform(-40, 40, x.shape)).astype(np.uint8)).to(DEVICE)


def random_boxes(sizes: np.ndarray) -> np.ndarray:
    """For each width and height, a box with 25 to 100% of the area and an aspect near 1."""
    area = sizes.prod(1, keepdims=True) * rng.uniform(0.25, 1, (len(sizes), 1))
    aspect = (4 / 3) ** rng.uniform(-1, 1, area.shape)
    extent = np.minimum(np.sqrt(area * np.c_[aspect, 1 / aspect]).astype(int), sizes)
    corner = rng.integers(0, sizes - extent + 1)
    return np.c_[corner, corner + extent]


def main() -> None:
    labels = torch.arange(256, device=DEVICE) % 2
    pictures = [stripes(bool(label)) for label in labels.tolist()]
    sizes = np.array([(picture.shape[1], picture.shape[0]) for picture in pictures])
    layers = nn.Conv2d(3, 8, 5), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 2)
    model = nn.Sequential(*layers).to(DEVICE)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)

    for step in range(1, STEPS + 1):
        chosen = rng.choice(len(pictures), BATCH, replace=False).tolist()
        batch = warpix.to_tensor(
            [pictures[i] for i in chosen],
            width=SIDE,
            height=SIDE,
            boxes=random_boxes(sizes[chosen]),
            flip=rng.random(BATCH) < 0.5,
            mean=0.5,
            std=0.25,
        )
        loss = nn.functional.cross_entropy(model(batch), labels[chosen])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step == 1 or step % 20 == 0:
            print(f"step {step} on {DEVICE}: loss {loss.item():.3f}")


if __name__ == "__main__":
    main()
