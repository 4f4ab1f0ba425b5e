"""Snapshots of the folders that agents work in, kept in git stores of Outrider's own."""
