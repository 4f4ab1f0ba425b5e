"""The ledger: what each model request consumed, and sums of that."""
