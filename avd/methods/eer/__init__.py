"""Equal-error-rate ensembles (Halvani and Winter, PAN 2015)."""
