"""What a client is told as the server closes its connection."""

BAD_LINK = "The link is wrong or has been reset, or the room is gone; ask the GM for a new one."
REVOKED = "This link has been reset, or its seat removed; ask the GM or the host for a new one."
RESTARTING = "The server is stopping. Reconnect and resend what is unanswered."
STORE_DOWN = "The server's store is not answering. Reconnect and resend what is unanswered."
