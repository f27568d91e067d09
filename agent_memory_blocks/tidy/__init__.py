"""Keep memory tidy: find what is doubled or at odds, make room in blocks, and sum things up."""
