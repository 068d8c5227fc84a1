# @package _global_
# Extra trees on averages over the window
model:
  _target_: softsensor_cli.models.trees.Trees
  trees: 100
  leaf: 3       # the fewest results in a leaf
  share: 0.33   # of the inputs that each split may test, up to 64
  averages: 6   # of each tag over the window
  anchored: true  # with feedback=model: estimate the change since the last result, not the level
supports:
  feedback: [none, bias, lags, model]
search:
  - model.leaf=range(1,11)
  - model.share=interval(0.1,1)
  - model.averages=2,4,6,10
