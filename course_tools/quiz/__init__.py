"""A supervised test from the bank of questions: papers, their key, and banks for an LMS."""
