"""ROCm's compiler, through the same actions of comgr that its OpenCL runtime takes."""

from contextlib import ExitStack
from ctypes import CDLL, byref, c_char_p, c_size_t, c_uint64, create_string_buffer

from compiler import Code, Rejected, build_options, figure

# From amd_comgr.h, where each handle is a structure of one 64-bit integer.
OPENCL_1_2 = 1
SOURCE, LOG = 1, 5
ADD_PRECOMPILED_HEADERS, CODEGEN_BC_TO_ASSEMBLY, COMPILE_WITH_DEVICE_LIBS = 1, 5, 12

comgr = CDLL("libamd_comgr.so.3")


def call(name: str, *arguments: object) -> None:
    if status := getattr(comgr, f"amd_comgr_{name}")(*arguments):
        raise Rejected(f"amd_comgr_{name} gave {status}")


def create(owner: ExitStack, kind: str) -> c_uint64:
    handle = c_uint64()
    call(f"create_{kind}", byref(handle))
    owner.callback(call, f"destroy_{kind}", handle)
    return handle


def text_in(data_set: c_uint64, kind: int) -> str:
    data, size = c_uint64(), c_size_t()
    call("action_data_get_data", data_set, kind, c_size_t(0), byref(data))
    call("get_data", data, byref(size), None)
    text = create_string_buffer(size.value)
    call("get_data", data, byref(size), text)
    call("release_data", data)
    return text.raw.decode(errors="replace")


def set_of_source(owner: ExitStack, source: bytes) -> c_uint64:
    data_set, data = create(owner, "data_set"), c_uint64()
    call("create_data", SOURCE, byref(data))
    call("set_data", data, c_size_t(len(source)), source)
    call("set_data_name", data, b"kernel.cl")
    call("data_set_add", data_set, data)
    call("release_data", data)
    return data_set


def to_assembly(source: str, target: str) -> str:
    words = [word.encode() for word in ("-O3", *build_options(source))]
    with ExitStack() as owner:
        info = create(owner, "action_info")
        call("action_info_set_language", info, OPENCL_1_2)
        call("action_info_set_isa_name", info, f"amdgcn-amd-amdhsa--{target}".encode())
        call("action_info_set_logging", info, True)
        options = (c_char_p * len(words))(*words)
        call("action_info_set_option_list", info, options, c_size_t(len(words)))
        given = set_of_source(owner, source.encode())
        for action in ADD_PRECOMPILED_HEADERS, COMPILE_WITH_DEVICE_LIBS, CODEGEN_BC_TO_ASSEMBLY:
            made = create(owner, "data_set")
            if comgr.amd_comgr_do_action(action, info, given, made):
                raise Rejected(text_in(made, LOG))
            given = made
        return text_in(given, SOURCE)


def compile_for(source: str, target: str) -> Code:
    assembly = to_assembly(source, target)
    return Code(
        assembly,
        registers=figure(r"\.vgpr_count: +(\d+)", assembly),
        spilled=4 * figure(r"\.vgpr_spill_count: +(\d+)", assembly),
        scratch=figure(r"\.private_segment_fixed_size: +(\d+)", assembly),
        parked=figure(r"\.sgpr_spill_count: +(\d+)", assembly),
    )
