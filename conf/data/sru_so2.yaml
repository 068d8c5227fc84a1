# @package _global_
# SO2 in the tail gas of a sulphur recovery unit, 5 tags
data:
  _target_: softsensor_cli.data.public.sru
  gas: SO2
  window: 30
split:
  test_start: 7000
labels:
  every: 10
  delay: 5
