# @package _global_
# Locally weighted PLS, whose memory takes in each new result
defaults:
  - override /feedback: model

model:
  _target_: softsensor_cli.models.lwpls.LocalPLS
  max_components: 8   # their number and the locality are chosen by cross-validation over blocks in time
  max_results: 600
  averages: 6         # of each tag over the window
  folds: 5
supports:
  feedback: [none, bias, lags, model]
search:
  - model.max_components=range(1,11)
  - model.averages=2,4,6,10
