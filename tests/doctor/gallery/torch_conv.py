"""A small convolution in PyTorch: forward, backward, on a side stream and in a CUDA graph."""

import copy

import torch


def close(got, expected):
    return torch.allclose(got.cpu(), expected, rtol=1e-3, atol=1e-4)


def main():
    torch.manual_seed(1)
    torch.backends.cudnn.allow_tf32 = False
    reference = torch.nn.Conv2d(3, 8, 3, padding=1)
    model = copy.deepcopy(reference).cuda()
    frames = torch.rand(4, 2, 3, 64, 64)

    batch = frames[0].cuda()
    model(batch).square().mean().backward()
    reference(frames[0]).square().mean().backward()
    right = close(model.weight.grad, reference.weight.grad)

    with torch.no_grad():
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            result = model(batch).relu()
        torch.cuda.current_stream().wait_stream(side)
        right &= close(result, reference(frames[0]).relu())

        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            replayed = model(batch).relu()
        for frame in frames[1:]:
            batch.copy_(frame)
            graph.replay()
            right &= close(replayed, reference(frame).relu())

    print("right" if right else "wrong")


if __name__ == "__main__":
    main()
