"""Tells a Discord channel what all the players see. docs/discord.md says how."""
