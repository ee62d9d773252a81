"""Replaying stored certificates, of one statement or of a whole report, with their measurements made again."""
