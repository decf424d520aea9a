"""The load behind `tablewire bench`. It is not public API."""
