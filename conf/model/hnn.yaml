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
