# @package _global_
# Support-vector regression with an RBF kernel on the window
model:
  _target_: softsensor_cli.models.kernel.SupportVectors
  C: null       # null: by cross-validation over blocks in time
  gamma: null   # likewise
  epsilon: 0.1
  max_results: 5000
search:
  - model.C=tag(log,interval(0.1,100))
  - model.gamma=tag(log,interval(1e-5,1))
  - model.epsilon=interval(0.01,0.5)
