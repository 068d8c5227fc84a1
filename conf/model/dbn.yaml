# @package _global_
# Deep belief network on the flattened window
defaults:
  - override /recipe: layerwise

min_window: 60
scaling: minmax
model:
  _target_: softsensor_cli.models.belief.BeliefNetwork
  widths: [130, 18]
  continuous: false
train:
  epochs: 1000
  batch_size: 80
  learning_rate: 0.001
  patience: 100
  epoch_steps: 20
supports:
  recipe: [layerwise, supervised, pseudo_label]
search:
  - train.learning_rate=tag(log,interval(2e-4,5e-3))
  - train.weight_decay=tag(log,interval(1e-3,2))
  - recipe.pretrain_epochs=0,5,20
