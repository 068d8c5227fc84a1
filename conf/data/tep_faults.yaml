# @package _global_
# Normal or faulty operation of the simulated Tennessee Eastman plant, 33 tags
data:
  _target_: softsensor_cli.data.public.tep_faults
  fault: null  # 1 (feed ratio step) or 14 (sticking cooling valve); null is both
  window: 10
split:
  by_segment: true
  test_fraction: 0.5
grades:
  optimal: normal
