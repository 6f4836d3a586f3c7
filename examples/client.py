"""Verify a problem's folder with nothing but msgpack: python client.py SOCKET PROBLEM"""

import os
import socket
import sys

import msgpack

daemon = socket.socket(socket.AF_UNIX)
daemon.connect(sys.argv[1])
daemon.sendall(msgpack.packb([0, 1, "verify", [{"problem": os.path.abspath(sys.argv[2])}]]))
_, _, error, result = next(msgpack.Unpacker(daemon.makefile("rb", buffering=0)))
if error:
    sys.exit(error[1])
print(result["verdict"], result["probability"])
