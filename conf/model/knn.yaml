# @package _global_
# k nearest neighbours on the window
model:
  _target_: sklearn.neighbors.KNeighborsRegressor
  n_neighbors: 3
  algorithm: brute
supports:
  recipe: [supervised, pseudo_label, cotrain]
search:
  - model.n_neighbors=range(1,6)
