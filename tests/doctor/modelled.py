"""Writes the trace that a small program would leave, for cases that the gallery lacks."""

from dataclasses import dataclass

HOST = 0x7FEE5CEC2010


@dataclass
class Rows:
    """Bytes of a buffer that a kernel reads or writes."""

    buffer: int
    length: int
    count: int = 1
    stride: int = 0
    offset: int = 0
    size: int = 1  # of one access

    def run(self):
        return f"{self.buffer + self.offset:#x}:{self.length}:{self.count}:{self.stride}"


class Program:
    def __init__(self):
        self.lines = ["warpix-trace 1", "process", "kernel id=1 uses_y=1 uses_z=1 | f()"]
        self.sites = 0
        self.free_address = 0x7FEC3BE00000

    def call(self, kind, **fields):
        self.sites += 1
        self.lines.append(f"site id={self.sites} | main.cu:{self.sites}")
        named = (f"{name}={value}" for name, value in fields.items() if value)
        self.lines.append(" ".join([kind, f"site={self.sites}", *named]))

    def allocate(self, size, **kind):
        address = self.free_address
        self.free_address += -(-size // 512) * 512
        self.call("allocate", address=hex(address), bytes=size, **kind)
        return address

    def copy(self, source, target, size):
        self.call("copy", **{"from": hex(source)}, to=hex(target), width=size, height=1, waits=1)

    def uploaded(self, size, given=0, **kind):
        address = self.allocate(size, **kind)
        self.copy(HOST, address, given or size)
        return address

    def cleared(self, size):
        address = self.allocate(size)
        self.call("fill", to=hex(address), width=size, height=1)
        return address

    def download(self, source, size):
        self.copy(source, HOST, size)

    def launch(self, grid, arguments, read=None, written=None, block=(16, 16), **fields):
        sizes = {}
        for side, rows in enumerate((read, written)):
            if rows:
                sizes.setdefault(rows.buffer, [0, 0])[side] = rows.size
        self.call(
            "launch",
            kernel=1,
            **dict(zip(("grid_x", "grid_y", "grid_z"), (*grid, 1), strict=True)),
            **dict(zip(("block_x", "block_y", "block_z"), (*block, 1), strict=True)),
            words=",".join(
                f"{i}:0:{8 if value >> 32 else 4}:{value:#x}"
                for i, value in enumerate(arguments, 1)
            ),
            touches=",".join(f"{at:#x}:{r}:{w}:0:0:0:0:0" for at, (r, w) in sorted(sizes.items())),
            reads=read and read.run(),
            writes=written and written.run(),
            **fields,
        )

    def trace(self):
        return "\n".join([*self.lines, "end", ""])
