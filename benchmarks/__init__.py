"""Times the operators beside PyTorch and NumPy. Run it with `make bench`."""
