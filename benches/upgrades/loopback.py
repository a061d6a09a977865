"""Brings up the loopback interface of a new network namespace, and then becomes the program in its arguments."""

import fcntl
import os
import socket
import struct
import sys

SET_INTERFACE_FLAGS = 0x8914
UP_AND_RUNNING = 0x41

with socket.socket() as handle:
    fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP_AND_RUNNING))
os.execv(sys.argv[1], sys.argv[1:])
