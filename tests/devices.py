"""A computer and a phone: two network namespaces of the test's own, joined by a veth pair and to nothing else."""

import contextlib
import ctypes
import os
import shutil
import subprocess
import sys

import pytest

CLONE_NEWNET = 0x40000000
COMPUTER, PHONE = "10.77.0.1", "10.77.0.2"


def _this_namespace():
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY)


def _call(name, *arguments):
    """Python has os.unshare and os.setns from 3.12 only."""
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), name)


class Device:
    """Inside `with device:`, this thread's new sockets and processes are on that device."""

    def __init__(self):
        self.previous = [_this_namespace()]
        try:
            _call("unshare", CLONE_NEWNET)
        except OSError:
            os.close(self.previous.pop())
            raise
        self.namespace = _this_namespace()
        self.__exit__()
        self.ip("link set lo up")

    def __enter__(self):
        self.previous.append(_this_namespace())
        _call("setns", self.namespace, CLONE_NEWNET)

    def __exit__(self, *_error):
        _call("setns", self.previous[-1], CLONE_NEWNET)
        os.close(self.previous.pop())

    def ip(self, *commands):
        with self:
            subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True, capture_output=True)

    def close(self):
        os.close(self.namespace)


@contextlib.contextmanager
def computer_and_phone():
    if sys.platform != "linux" or not shutil.which("ip"):
        pytest.skip("iproute2 is not installed")
    with contextlib.ExitStack() as stack:
        try:
            computer, phone = (stack.enter_context(contextlib.closing(Device())) for _each in range(2))
            computer.ip(f"link add wlan0 type veth peer name wlan0 netns /proc/{os.getpid()}/fd/{phone.namespace}")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("no network namespace can be made here")
        for device, address in {computer: COMPUTER, phone: PHONE}.items():
            device.ip(f"address add {address}/24 dev wlan0", "link set wlan0 up")
        yield computer, phone
