# @package _global_
# Gaussian process: a smooth impulse response for each tag, an RBF term and a drifting offset
defaults:
  - override /feedback: model

model:
  _target_: softsensor_cli.models.gpfir.ImpulseProcess
  averages: 12          # points of each impulse response
  centres: 400          # of the RBF term; with no more results than this it is exact
  tuning_results: 640   # the prior is chosen on at most this many; all results then condition it
  steps: 50             # of the marginal likelihood's optimiser
  warp: true            # also choose a power transform of the target
  wander: 0.015         # how fast the response itself may change in service
supports:
  recipe: [supervised]
  feedback: [none, bias, model]
search:
  - model.averages=4,8,12,20
  - model.wander=tag(log,interval(1e-3,0.1))
  - model.warp=true,false
