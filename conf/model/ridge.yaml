# @package _global_
# Ridge regression on the window
model:
  _target_: softsensor_cli.models.linear.Ridge
  alpha: null  # null: by cross-validation over blocks in time
  folds: 5
search:
  - model.alpha=tag(log,interval(1e-2,1e5))
