"""Wire the parts together, and run them."""
