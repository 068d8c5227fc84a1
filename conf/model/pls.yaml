# @package _global_
# Partial least squares on the window
model:
  _target_: softsensor_cli.models.linear.PLS
  components: null  # null: by cross-validation over blocks in time
  max_components: 20
  folds: 10
supports:
  recipe: [supervised, pseudo_label, cotrain]
search:
  - model.components=range(1,16)
