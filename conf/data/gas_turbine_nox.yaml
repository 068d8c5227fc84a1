# @package _global_
# NOx from a gas turbine, hourly for five years, 9 tags
data:
  _target_: softsensor_cli.data.public.gas_turbine_nox
  window: 4
split:
  test_start: 22191
labels:
  every: 24
  delay: 4
