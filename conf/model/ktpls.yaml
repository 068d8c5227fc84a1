# @package _global_
# Kernel total PLS, grading by distance to each grade's centre
window: 1
model:
  _target_: softsensor_cli.models.graders.KernelTotalPLS
  max_components: 20
  max_results: 2000
supports:
  recipe: [supervised]
  feedback: [none, bias]
search:
  - model.max_components=range(2,21)
