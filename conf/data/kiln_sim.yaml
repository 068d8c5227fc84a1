# @package _global_
# Free lime in the clinker of a simulated cement kiln, 10 tags a minute, hourly results
data:
  _target_: softsensor_cli.data.simulators.kiln.kiln_sim
  rows: 57600  # 40 days
  seed: 0
  window: 60
labels:
  delay: 40
