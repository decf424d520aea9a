"""The terminal table behind `tablewire play`. It knows a game only from `/systems`."""
