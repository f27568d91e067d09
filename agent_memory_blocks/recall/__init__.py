"""Recall on each prompt: the few saved items that apply to it, and most often none."""
