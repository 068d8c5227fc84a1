# @package _global_
# Butane in the bottoms of a simulated debutanizer, 7 tags; needs no download
data:
  _target_: softsensor_cli.data.simulators.debutanizer.debutanizer_sim
  rows: 3000
  seed: 0
  window: 30
labels:
  fraction: 0.4
  delay: 8
