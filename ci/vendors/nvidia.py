"""NVIDIA's OpenCL compiler, which gives PTX, and then ptxas."""

import subprocess
from ctypes import CDLL, byref, c_char_p, c_size_t

from compiler import Code, Rejected, build_options, figure

nvvm = CDLL("/usr/lib/x86_64-linux-gnu/nvidia/current/libnvidia-nvvm.so.4")


def to_ptx(source: str, target: str) -> str:
    options = [*build_options(source), "-cl-nv-cstd=CL1.2", "-cl-nv-arch", target, "-nv-m64"]
    text, log, ptx = source.encode(), c_char_p(), c_char_p()
    # This is the driver's own entry point, and has no header.
    failed = nvvm.NvCliCompileProgram(
        byref(c_char_p(text)),
        1,
        byref(c_size_t(len(text))),
        " ".join(options).encode(),
        byref(log),
        byref(ptx),
    )
    if failed or not ptx.value:
        raise Rejected((log.value or b"no log").decode(errors="replace"))
    return ptx.value.decode()


def compile_for(source: str, target: str) -> Code:
    ptx = to_ptx(source, target)
    command = ["/usr/bin/ptxas", "-v", f"-arch={target}", "-", "-o", "/dev/null"]
    ptxas = subprocess.run(command, input=ptx, capture_output=True, text=True)
    report = ptxas.stderr + ptxas.stdout
    if ptxas.returncode:
        raise Rejected(report)
    return Code(
        ptx + report,
        registers=figure(r"Used (\d+) registers", report),
        spilled=figure(r"(\d+) bytes spill stores", report),
        scratch=figure(r"(\d+) bytes (?:stack frame|cumulative stack)", report),
    )
