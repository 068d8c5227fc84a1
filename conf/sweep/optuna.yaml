# @package _global_
# Search the model's settings with Optuna, on the validation score
sweep:
  trials: 30  # the first has the default settings
hydra:
  mode: MULTIRUN
