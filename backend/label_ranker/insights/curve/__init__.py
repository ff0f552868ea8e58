"""The learning curve: how good the model is, and whether more labels would help."""
