"""Runs OpenCL C on the first device with nothing but OpenCL's own calls, as a user's host would."""

import ctypes
import ctypes.util
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, NamedTuple

import numpy as np

DEVICE_TYPE_ALL = 0xFFFFFFFF
MEM_USE_HOST_PTR = 8
MEM_COPY_HOST_PTR = 32
PROGRAM_BUILD_LOG = 0x1183

opencl = ctypes.CDLL(ctypes.util.find_library("OpenCL"))


class Local(NamedTuple):
    size: int


class InPlace(NamedTuple):
    """A buffer that the device may use where it lies."""

    array: np.ndarray


def call(name: str, *arguments: Any) -> None:
    status = getattr(opencl, name)(*arguments)
    assert status == 0, f"{name} gave {status}"


def create(name: str, *arguments: Any) -> c_void_p:
    function, status = getattr(opencl, name), c_int()
    function.restype = c_void_p
    handle = c_void_p(function(*arguments, byref(status)))
    assert status.value == 0, f"{name} gave {status.value}"
    return handle


class Program:
    def __init__(self, source: str, options: str = "") -> None:
        platform, device = c_void_p(), c_void_p()
        call("clGetPlatformIDs", 1, byref(platform), None)
        call("clGetDeviceIDs", platform, c_uint64(DEVICE_TYPE_ALL), 1, byref(device), None)
        self.context = create("clCreateContext", None, 1, byref(device), None, None)
        self.queue = create("clCreateCommandQueue", self.context, device, c_uint64(0))
        self.program = create(
            "clCreateProgramWithSource", self.context, 1, byref(c_char_p(source.encode())), None
        )
        if opencl.clBuildProgram(self.program, 1, byref(device), options.encode(), None, None):
            log = ctypes.create_string_buffer(1 << 20)
            call(
                "clGetProgramBuildInfo",
                self.program,
                device,
                PROGRAM_BUILD_LOG,
                c_size_t(len(log)),
                log,
                None,
            )
            raise AssertionError(log.value.decode())

    def run(self, function: str, threads: int, block: int, *arguments: Any) -> None:
        """An array is a buffer, and is read back. None is a null buffer. All else goes by value."""
        kernel = create("clCreateKernel", self.program, function.encode())
        buffers = []
        for index, argument in enumerate(arguments):
            if isinstance(argument, Local):
                size, value = argument.size, None
            elif argument is None:
                size, value = ctypes.sizeof(c_void_p), None
            elif isinstance(argument, InPlace | np.ndarray):
                is_in_place = isinstance(argument, InPlace)
                array = argument.array if is_in_place else argument
                flags = c_uint64(MEM_USE_HOST_PTR if is_in_place else MEM_COPY_HOST_PTR)
                memory = (c_size_t(array.nbytes), c_void_p(array.ctypes.data))
                buffer = create("clCreateBuffer", self.context, flags, *memory)
                buffers.append((buffer, memory))
                size, value = ctypes.sizeof(buffer), byref(buffer)
            else:
                value = argument if isinstance(argument, bytes) else argument.tobytes()
                size = len(value)
            call("clSetKernelArg", kernel, index, c_size_t(size), value)
        sizes = (byref(c_size_t(threads)), byref(c_size_t(block)))
        call("clEnqueueNDRangeKernel", self.queue, kernel, 1, None, *sizes, 0, None, None)
        for buffer, memory in buffers:
            call("clEnqueueReadBuffer", self.queue, buffer, 1, c_size_t(0), *memory, 0, None, None)
            call("clReleaseMemObject", buffer)
        call("clReleaseKernel", kernel)
