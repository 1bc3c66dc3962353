"""Isomorphism: refine and compare, and leave the rare hard cases to BLISS."""
