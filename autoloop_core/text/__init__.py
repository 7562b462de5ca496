"""Words: prompts for agents, and messages and views for people."""
