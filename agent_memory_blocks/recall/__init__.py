"""Automatic recall: choose the few items that apply to a prompt or to a command's error. Mostly there are none."""
