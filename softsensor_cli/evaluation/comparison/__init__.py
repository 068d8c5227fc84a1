"""Runs side by side: the leaderboard, its plots and its files."""
