# @package _global_
# Component E in the purge of the simulated Tennessee Eastman plant, 33 tags
data:
  _target_: softsensor_cli.data.public.tep
  evenly: false
  window: 10
split:
  test_start: 1000
labels:
  every: 10
  delay: 2
