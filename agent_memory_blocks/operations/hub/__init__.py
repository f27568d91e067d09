"""What a member does with a hub, besides the tools."""
