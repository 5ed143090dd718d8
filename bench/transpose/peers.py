#!/usr/bin/env python3
"""Time hips_transpose beside a copy, cuBLAS, PyTorch and torch.compile.

Takes its cases from the output of `hip-samples bench --json`, and times every
contender in one process, on the same buffers, by the same method. Needs
PyTorch with CUDA.
"""
import argparse
import ctypes
import importlib
import json
import statistics
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

torch: Any = importlib.import_module("torch")

ROTATION_BYTES = 1 << 30
SLOT_ALIGNMENT = 4096
MAX_CALLS = 256
SAMPLE_SECONDS = 2e-3
TYPES = {1: torch.uint8, 2: torch.float16, 4: torch.float32, 8: torch.float64}

# Takes the destination and the source, and queues one call.
Contender = Callable[[Any, Any], object]


class Case(NamedTuple):
    suite: str
    batch: int
    rows: int
    cols: int
    element_size: int


def current_stream() -> ctypes.c_void_p:
    return ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)


def pointer(tensor: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(tensor.data_ptr())


def require(status: int, call: str) -> None:
    if status != 0:
        sys.exit(f"{call} gave status {status}")


def library_contenders(library: ctypes.CDLL, case: Case) -> dict[str, Contender]:
    sizes = [ctypes.c_size_t(size) for size in
             (case.rows, case.cols, case.element_size, case.batch)]

    def transpose(dst: Any, src: Any) -> None:
        require(library.hips_transpose(pointer(dst), pointer(src), *sizes,
                                       current_stream()), "hips_transpose")

    def copy(dst: Any, src: Any) -> None:
        require(library.hips_copy(pointer(dst), pointer(src), ctypes.c_size_t(src.nbytes),
                                  current_stream()), "hips_copy")

    return {"library": transpose, "copy": copy}


def cublas_contender(case: Case) -> Contender:
    cublas = ctypes.CDLL(f"libcublas.so.{torch.version.cuda.split('.')[0]}")
    single = case.element_size == 4
    geam = cublas.cublasSgeam if single else cublas.cublasDgeam
    number = ctypes.c_float if single else ctypes.c_double
    one, zero = number(1), number(0)

    def transpose(dst: Any, src: Any) -> None:
        # PyTorch's handle is bound to the current stream.
        handle = ctypes.c_void_p(torch.cuda.current_blas_handle())
        require(geam(handle, 1, 0, case.rows, case.cols, ctypes.byref(one), pointer(src),
                     case.cols, ctypes.byref(zero), pointer(dst), case.rows, pointer(dst),
                     case.rows), "geam")

    return transpose


def eager(dst: Any, src: Any) -> None:
    dst.copy_(src.transpose(1, 2))


def contenders(library: ctypes.CDLL, case: Case, compiled: bool) -> dict[str, Contender]:
    found = library_contenders(library, case)
    found["eager"] = eager
    # geam has no batches and no small types.
    if case.batch == 1 and case.element_size >= 4:
        found["cublas"] = cublas_contender(case)
    if compiled:
        torch.compiler.reset()
        found["compiled"] = torch.compile(eager, dynamic=False)
    return found


def time_once(work: Callable[[], object]) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    work()
    start.record()
    work()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / 1e3


def time_calls(contender: Contender, slots: list[tuple[Any, Any]]) -> float:
    affordable = 1 + int(SAMPLE_SECONDS / time_once(lambda: contender(*slots[0])))
    calls = slots if len(slots) == MAX_CALLS else slots[:affordable]
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()
    for dst, src in calls:
        contender(dst, src)
    graph.capture_end()
    return statistics.median(time_once(graph.replay) for _ in range(3)) / len(calls)


def make_slots(memory: tuple[Any, Any], case: Case) -> list[tuple[Any, Any]]:
    size = case.batch * case.rows * case.cols * case.element_size
    step = -(-size // SLOT_ALIGNMENT) * SLOT_ALIGNMENT
    dtype = TYPES[case.element_size]
    return [(memory[0][at:at + size].view(dtype).view(case.batch, case.cols, case.rows),
             memory[1][at:at + size].view(dtype).view(case.batch, case.rows, case.cols))
            for at in range(0, ROTATION_BYTES - size + 1, step)[:MAX_CALLS]]


def measure(found: dict[str, Contender], slots: list[tuple[Any, Any]]) -> dict[str, float]:
    dst, src = slots[0]
    seconds = {}
    for name, contender in found.items():
        dst.zero_()
        contender(dst, src)
        if not torch.equal(dst, src.view(dst.shape) if name == "copy" else src.transpose(1, 2)):
            sys.exit(f"{name} is wrong on {tuple(src.shape)} of {src.dtype}")
        seconds[name] = time_calls(contender, slots)
    return seconds


def read_cases(path: str) -> list[Case]:
    with open(path, encoding="utf-8") as file:
        results = json.load(file)["results"]
    cases = [Case(*(result[field] for field in Case._fields)) for result in results
             if result["operation"] == "transpose" and result["element_size"] in TYPES]
    if not cases or any(c.batch * c.rows * c.cols * c.element_size > ROTATION_BYTES for c in cases):
        sys.exit(f"{path} must hold transposes of 1 to 8 bytes, each of at most 1 GiB")
    return cases


def print_speedup(name: str, ratios: list[float]) -> None:
    if ratios:
        print(f"{name}: {statistics.geometric_mean(ratios):.3f} by geometric mean over "
              f"{len(ratios)} cases, from {min(ratios):.2f} to {max(ratios):.2f}", file=sys.stderr)


def print_summary(title: str, times: list[dict[str, float]]) -> None:
    print(f"{title}: the library's speed over that of", file=sys.stderr)
    for name in ("copy", "eager", "cublas", "compiled"):
        print_speedup(f"  {name}", [t[name] / t["library"] for t in times if name in t])
    print_speedup("  the better of eager and cublas",
                  [min(t["eager"], t.get("cublas", t["eager"])) / t["library"] for t in times])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", help="a file written by hip-samples bench --json")
    parser.add_argument("--library", default="libhip-samples.so.0")
    parser.add_argument("--compile-every", type=int, default=9, metavar="N",
                        help="give torch.compile, which takes a second a case, the standard "
                             "suite and every Nth other case (default: 9)")
    options = parser.parse_args()
    if options.compile_every < 1:
        parser.error("--compile-every must be at least 1")
    cases, library = read_cases(options.cases), ctypes.CDLL(options.library)

    results = []
    with torch.cuda.stream(torch.cuda.Stream()):
        # These bytes make no NaN and no subnormal in any type, so arithmetic keeps them.
        source = torch.randint(8, 112, (ROTATION_BYTES,), dtype=torch.uint8, device="cuda")
        memory = (torch.empty_like(source), source)
        for index, case in enumerate(cases):
            compiled = case.suite == "standard" or index % options.compile_every == 0
            seconds = measure(contenders(library, case, compiled), make_slots(memory, case))
            results.append((case, seconds))
            print(json.dumps({**case._asdict(), "seconds": seconds}), flush=True)

    for suite in dict.fromkeys(case.suite for case in cases):
        print_summary(suite, [seconds for case, seconds in results if case.suite == suite])
    print_summary("all", [seconds for _, seconds in results])


if __name__ == "__main__":
    main()
