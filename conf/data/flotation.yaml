# @package _global_
# Silica in the concentrate of an iron ore flotation plant, hourly, 21 tags
data:
  _target_: softsensor_cli.data.public.flotation
  evenly: false
  window: 4
split:
  test_start: 2763
labels:
  every: 1
  delay: 2
