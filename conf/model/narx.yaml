# @package _global_
# NARX: a small network on lagged tags and lagged results
defaults:
  - override /feedback: lags

model:
  _target_: softsensor_cli.models.narx.NARX
  width: 16
members: 8
supports:
  needs_lags: true  # without feedback=lags, its own past estimates stand in for results
search:
  - train.learning_rate=tag(log,interval(3e-4,2e-2))
  - train.weight_decay=tag(log,interval(1e-3,2))
  - model.width=4,8,16,32
