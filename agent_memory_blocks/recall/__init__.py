"""Automatic recall: choose the few saved items that apply to a prompt. For most prompts there are none."""
