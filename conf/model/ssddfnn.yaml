# @package _global_
# SS-DDFNN: attention over the window, a semi-supervised stack and a gated head (Guo et al. 2024)
defaults:
  - override /recipe: layerwise

model:
  _target_: softsensor_cli.models.stack.Stack
  widths: [64, 32, 16]
  attention: lag            # lag: learned for each tag; paper: dot products with the current row; none
  heads: 3
  knots: 8
  decode: original          # what each layer rebuilds: the original input, or its own
  pretrain_rows: both       # labelled, all, or both kinds in each batch
  head: gated
  reach: 25.0               # the gated head's bound for each layer, in standard deviations of the target
  reconstruction_weight: 0.1
  prediction_weight: 1.0
  neighbour_weight: 1.0
members: 8
train:
  batch_size: 20
  learning_rate: 0.002
  weight_decay: 0.5
supports:
  recipe: [layerwise, supervised, pseudo_label]
search:
  - train.learning_rate=tag(log,interval(3e-4,2e-2))
  - train.weight_decay=tag(log,interval(1e-3,2))
  - model.widths=[16,8],[32,16,8],[64,32,16]
  - model.reconstruction_weight=tag(log,interval(0.01,1))
