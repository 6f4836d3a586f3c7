"""MessagePack-RPC as avd speaks it: framing, message types, limits and the socket."""
