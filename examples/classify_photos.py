"""Classifies photos with a pretrained ResNet, whose input warpix makes in one call.

    pip install timm
    python classify_photos.py photo.jpg ...

The input is checked against the one from the model's own Pillow pipeline, bit for bit.
"""

import sys

import PIL
import timm
import torch
from PIL import Image, ImageOps

import warpix


def main(paths: list[str]) -> None:
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    config = timm.data.resolve_model_data_config(model)
    _, height, width = config["input_size"]
    photos = [ImageOps.exif_transpose(Image.open(path)).convert("RGB") for path in paths]

    batch = warpix.to_tensor(
        photos,
        width=width,
        height=height,
        shorter=int(width / config["crop_pct"]),
        filter=config["interpolation"],
        like="pillow" if int(PIL.__version__.split(".")[0]) >= 13 else "pillow-12",
        mean=config["mean"],
        std=config["std"],
        out=torch.empty(len(photos), 3, height, width),
    )
    pipeline = timm.data.create_transform(**config)
    assert torch.equal(batch, torch.stack([pipeline(photo) for photo in photos]))

    with torch.inference_mode():
        chances, classes = model(batch).softmax(1).max(1)
    names = timm.data.ImageNetInfo()
    for path, chance, index in zip(paths, chances.tolist(), classes.tolist(), strict=True):
        print(f"{path}: {names.index_to_description(index)} ({chance:.0%})")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
