"""What sets each agent host apart at run time: its events, its payloads and the replies that it reads."""
