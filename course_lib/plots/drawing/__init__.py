"""The toolkit beneath the figures: their look, marks, ranges, numbers and output."""
