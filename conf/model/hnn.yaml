# @package _global_
# HNN: two GRUs and a convolution over groups of rows, with pseudo-labels (Yang, Wang and Wang)
defaults:
  - override /recipe: pseudo_label

model:
  _target_: softsensor_cli.models.recurrent.HybridNetwork
  width: 24
  channels: 8
  kernel: 3
train:
  epochs: 150
  learning_rate: 0.003
  epoch_steps: 50
search:
  - train.learning_rate=tag(log,interval(3e-4,2e-2))
  - train.weight_decay=tag(log,interval(1e-3,2))
  - model.width=8,16,24,48
  - model.channels=4,8,16
