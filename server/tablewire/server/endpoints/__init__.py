"""The two websocket routes: a room's, and the host's lobby."""
