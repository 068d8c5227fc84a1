# @package _global_
# Clean coal ash from a simulated dense-medium cyclone, in four grades with known causes
data:
  _target_: softsensor_cli.data.simulators.coal.coal_sim
  rows: 2400
  seed: 0
  window: 3
split:
  by_segment: true
  test_fraction: 0.25
  val_fraction: 0.3333  # a quarter of each block
labels:
  delay: 10
grades:
  limits: [10.0, 10.5, 11.0]
  names: [optimal, good, medium, poor]
  optimal: optimal
