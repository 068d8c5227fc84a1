# @package _global_
# Logistic regression over grades, on the current row
window: 1
model:
  _target_: softsensor_cli.models.graders.Logistic
  C: 10.0
  max_results: 50000
supports:
  recipe: [supervised]
  feedback: [none, bias]
search:
  - model.C=tag(log,interval(0.01,1000))
