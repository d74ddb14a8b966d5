"""Intel's graphics compiler, through the library of ocloc."""

import re
from ctypes import CDLL, POINTER, byref, c_char_p, c_uint32, c_uint64, c_void_p, string_at

from compiler import Code, Rejected, build_options, figure

ocloc = CDLL("libocloc.so")
# Loaded here, they stay loaded. Otherwise ocloc would load them again for each kernel.
kept = [CDLL(name) for name in ("libigc.so.2", "libigdfcl.so.2")]


def invoke(words: list[str], source: bytes) -> dict[str, bytes]:
    """Returns the files that ocloc would write."""
    arguments = (c_char_p * len(words))(*(word.encode() for word in words))
    source += b"\0"
    sources = byref(c_char_p(source)), byref(c_uint64(len(source))), byref(c_char_p(b"kernel.cl"))
    count, data, sizes = c_uint32(), POINTER(c_void_p)(), POINTER(c_uint64)()
    names = POINTER(c_char_p)()
    outputs = byref(count), byref(data), byref(sizes), byref(names)
    failed = ocloc.oclocInvoke(len(words), arguments, 1, *sources, 0, None, None, None, *outputs)
    files = {names[k].decode(): string_at(data[k], sizes[k]) for k in range(count.value)}
    ocloc.oclocFreeOutput(*outputs)
    if failed:
        raise Rejected(files.get("stdout.log", b"no log").rstrip(b"\0").decode(errors="replace"))
    return files


def compile_for(source: str, target: str) -> Code:
    options = " ".join(build_options(source))
    words = ["ocloc", "compile", "-file", "kernel.cl", "-device", target, "-options", options]
    files = invoke(words, source.encode())
    # The binary describes its kernels in a section of YAML, which leaves out sizes of 0.
    found = re.search(rb"---\nversion:.*?\n\.\.\.\n", b"".join(files.values()), re.S)
    info = found[0].decode() if found else ""
    return Code(
        info,
        registers=figure(r"grf_count: +(\d+)", info),
        spilled=figure(r"spill_size: +(\d+)", info, 0),
        scratch=figure(r"usage: +\w+\s+size: +(\d+)", info, 0),
    )
