# @package _global_
# Melt flow rate from a polymer reactor, unevenly spaced, 7 tags
data:
  _target_: softsensor_cli.data.public.polymer_mfr
  evenly: false
  window: 4
split:
  test_start: 1794
labels:
  every: 1
  delay: 1
