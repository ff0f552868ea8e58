"""How good the model is on the unlabelled pool, and whether more labels are worth their price."""
